#include "transport/material/elastic_scattering.hpp"

#include <cmath>
#include <vector>

#include "core/math.hpp"
#include "core/units.hpp"
#include "transport/material/table_text.hpp"

namespace fluence::transport {
namespace {

using LogRatios = ElasticCrossSection::LogRatios;

// The grids and the screened Rutherford cross section must match data/make_elastic.py.
constexpr std::size_t elastic_energy_count = 21;
constexpr double lowest_elastic_energy = 100 * units::ev;
constexpr double highest_elastic_energy = 10 * units::mev;
constexpr double log_ratio_unit = 0.002;

/// One element's table for one projectile.
struct ElasticTable {
  std::array<LogRatios, elastic_energy_count> atom;
  LogRatios nucleus;
};

/// Returns the tables of electrons and of positrons.
std::vector<ElasticTable> read_elastic(int z) {
  auto const rows = detail::element_rows(embedded::elastic, z);
  std::size_t next = 0;
  auto const read_row = [&](LogRatios& ratios) {
    detail::TableRow const& row = rows.at(next++);
    double sum = 0;
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      sum += row.number(i);
      ratios[i] = sum * log_ratio_unit;
    }
  };
  std::vector<ElasticTable> tables(2);
  for (ElasticTable& table : tables) {
    for (LogRatios& ratios : table.atom) read_row(ratios);
    read_row(table.nucleus);
  }
  return tables;
}

/// Where x in [0, 1] lies among `count` evenly spaced points.
struct SplineInterval {
  SplineInterval(double x, std::size_t count)
      : index(min(static_cast<std::size_t>(x * (count - 1)), count - 2)),
        fraction(x * (count - 1) - index) {}

  /// Hermite's cubic, from the values and slopes at the interval's ends.
  double cubic(double left, double right, double left_slope, double right_slope) const {
    double const rise = right - left;
    return polynomial(fraction, left, left_slope, 3 * rise - 2 * left_slope - right_slope,
                      left_slope + right_slope - 2 * rise);
  }

  /// The Catmull-Rom spline through `value(i)`, for i below `count`.
  template <class Value>
  double catmull_rom(std::size_t count, Value value) const {
    double const left = value(index);
    double const right = value(index + 1);
    // A point beyond an end continues the parabola through the last three.
    double const before = index > 0 ? value(index - 1) : 3 * (left - right) + value(2);
    double const after = index + 2 < count ? value(index + 2) : 3 * (right - left) + before;
    return cubic(left, right, (right - before) / 2, (after - left) / 2);
  }

  std::size_t index;
  double fraction;
};

/// The slopes of the cubic spline that starts level, as any cross section does in the forward
/// direction, and ends with a parabola.
LogRatios spline_slopes(LogRatios const& values) {
  std::size_t const last = values.size() - 1;
  LogRatios slopes{};
  LogRatios upper{};  // of the tridiagonal system, once its lower diagonal is eliminated
  for (std::size_t i = 1; i < last; ++i) {
    upper[i] = 1 / (4 - upper[i - 1]);
    slopes[i] = (3 * (values[i + 1] - values[i - 1]) - slopes[i - 1]) * upper[i];
  }
  slopes[last] = (2 * (values[last] - values[last - 1]) - slopes[last - 1]) / (1 - upper[last - 1]);
  for (std::size_t i = last - 1; i > 0; --i) slopes[i] -= upper[i] * slopes[i + 1];
  return slopes;
}

double squared_momentum(double energy) { return energy * (energy + 2 * electron_mass); }

/// The rms radius of the charge: the proton's, or the usual fit to electron scattering.
double nuclear_radius(double molar_mass) {
  constexpr double femtometre = 1e-6 * units::nm;
  return (molar_mass < 1.5 ? 0.84 : 0.82 * std::cbrt(molar_mass) + 0.58) * femtometre;
}

/// The factor by which the Coulomb field raises the momentum transfer that probes the nucleus.
/// `coupling` is Z alpha for an electron and its negative for a positron.
double coulomb_distortion(double coupling, double radius, double momentum, double beta) {
  // A long wave feels the nucleus in proportion to its density there, which is Sommerfeld's factor.
  double const exponent = 2 * pi * coupling / beta;
  double const long_wave = std::sqrt(-exponent / std::expm1(-exponent)) - 1;
  // A short wave gains the mean potential of a uniform sphere: the effective momentum
  // approximation.
  double const short_wave = 1.2 * coupling * hbar_c / (std::sqrt(5.0 / 3) * radius * momentum);
  // Each overestimates outside its range, so the smaller one prevails.
  return 1 + long_wave * std::abs(short_wave) / std::hypot(long_wave, short_wave);
}

/// The squared form factor of a nucleus, from (q r)^2. It is close to a Gaussian, and so to the
/// main lobe of measured ones, but it has no zeros and does not underflow.
double nuclear_factor(double qr2) { return square(square(square(square(48 / (48 + qr2))))); }

}  // namespace

ElasticCrossSection::ElasticCrossSection(int z, double molar_mass, int charge,
                                         double kinetic_energy_mev) {
  double const energy = max(kinetic_energy_mev, lowest_elastic_energy);
  double const momentum2 = squared_momentum(energy);
  double const total = energy + electron_mass;
  constexpr double atomic_momentum = fine_structure * electron_mass;
  rutherford_ = pi * square(z * fine_structure * hbar_c * total / momentum2);
  inverse_gamma2_ = square(electron_mass / total);
  screening_ = square(atomic_momentum * std::cbrt(z)) / (4 * momentum2);

  double const momentum = std::sqrt(momentum2);
  double const radius = nuclear_radius(molar_mass);
  double const distortion =
      coulomb_distortion(-charge * z * fine_structure, radius, momentum, momentum / total);
  nuclear_size_ = square(2 * momentum * distortion * radius / hbar_c);

  double const in_table = min(energy, highest_elastic_energy);
  beyond_table_ = momentum2 / squared_momentum(in_table) - 1;
  sharpness_ = 2 * std::sqrt(squared_momentum(in_table)) / atomic_momentum;
  log_sharpness_ = std::log1p(sharpness_);

  ElasticTable const& table =
      detail::read_once<std::vector<ElasticTable>, read_elastic>(z)[charge > 0 ? 1 : 0];
  nucleus_ = &table.nucleus;
  double const x = std::log(in_table / lowest_elastic_energy) /
                   std::log(highest_elastic_energy / lowest_elastic_energy);
  SplineInterval const interval(x, elastic_energy_count);
  for (std::size_t angle = 0; angle < angle_count; ++angle) {
    atom_[angle] = interval.catmull_rom(elastic_energy_count,
                                        [&](std::size_t i) { return table.atom[i][angle]; });
  }
  slopes_ = spline_slopes(atom_);
}

double ElasticCrossSection::operator()(double mu) const {
  mu = clamp(mu, 0.0, 1.0);
  double const spin = 1 - mu + mu * inverse_gamma2_;
  return rutherford_ / square(mu + screening_) * spin * std::exp(log_ratio(mu)) *
         nuclear_factor(nuclear_size_ * mu);
}

double ElasticCrossSection::screening() const {
  double const quarter = (*this)(0) / 4;
  // Steps towards where a screened Rutherford cross section would reach it. They grow from a small
  // start, so that they do not pass over a diffraction minimum.
  double mu = 1e-3 * screening_;
  for (int i = 0; i < 8; ++i) {
    mu = min(mu / max(2 * std::sqrt(quarter / (*this)(mu)) - 1, 0.1), 1.0);
  }
  return mu;
}

double ElasticCrossSection::log_ratio(double mu) const {
  if (beyond_table_ == 0) return tabulated(mu);
  // Screening now depends on the momentum transfer alone, and Mott's factor on the angle alone.
  // So take the table at the same transfer, and exchange its Mott factor for that of this angle.
  // Transfers that the table cannot reach, where screening no longer acts, crowd below its end.
  double const same_transfer = min(mu * (1 + beyond_table_) / (1 + mu * beyond_table_), 1.0);
  auto const mott = [&](double at) {
    SplineInterval const interval(std::asin(std::sqrt(at)) * (2 / pi), angle_count);
    return interval.catmull_rom(angle_count, [&](std::size_t i) { return (*nucleus_)[i]; });
  };
  return mott(mu) + (tabulated(same_transfer) - mott(same_transfer)) * (1 - same_transfer + mu);
}

double ElasticCrossSection::tabulated(double mu) const {
  // Half of the table's angles are about evenly spaced, and half are spaced logarithmically.
  double const sine = std::sqrt(mu);
  double const even = (1 + sine - std::sqrt(1 - mu)) / 2;
  SplineInterval const interval((even + std::log(1 + sharpness_ * sine) / log_sharpness_) / 2,
                                angle_count);
  std::size_t const i = interval.index;
  return interval.cubic(atom_[i], atom_[i + 1], slopes_[i], slopes_[i + 1]);
}

}  // namespace fluence::transport
