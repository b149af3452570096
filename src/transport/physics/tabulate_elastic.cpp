#include <array>

#include "transport/material/elastic_scattering.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::transport {
namespace {

/// Of the versine, in one cm.
struct Moments {
  double count = 0;
  double first = 0;
  double second = 0;
};

/// The deflections of a species of one energy in a material.
class Deflections {
 public:
  Deflections(Material const& material, Species species, double energy, double cut)
      : material_(material), momentum_(Particle{{}, energy, species}.momentum()) {
    for (Constituent const& part : material.constituents) {
      atoms_.emplace_back(part.z, part.molar_mass, properties_of(species).charge, energy);
      flat_below_ = min(flat_below_, 0.1 * atoms_.back().screening());
    }
    rutherford_ =
        2 * pi * square(electron_radius * electron_mass / momentum_) / beta_squared(energy);
    double const transfer = min(cut, species == Species::electron ? energy / 2 : energy);
    double const sine2 =
        2 * electron_mass * transfer / (energy * (energy - transfer + 2 * electron_mass));
    widest_soft_ = sine2 / (1 + std::sqrt(max(1 - sine2, 0.0)));
  }

  /// These two bound the versines that need a table. No nucleus takes over 1 GeV/c elastically.
  double least_versine() const { return flat_below_; }
  double greatest_versine() const { return min(2.0, square(1 * units::gev / momentum_) / 2); }

  /// The integral of the versine over the collisions in a range of it, in one cm.
  double first_moment(double low, double high) const {
    double const on_atoms = over_logarithm(low, high, [&](double v) { return by_atoms(v); });
    if (low >= widest_soft_) return on_atoms;
    return on_atoms +
           over_logarithm(low, min(high, widest_soft_), [&](double v) { return by_electrons(v); });
  }

  Moments below_table() const {
    double const top = flat_below_;
    double const count =
        top * (by_atoms(top / 2) + (top < widest_soft_ ? by_electrons(top / 2) : 0));
    return {count, count * top / 2, count * top * top / 3};
  }

 private:
  /// Gauss's rule with two points, for the versine times a density.
  template <class Density>
  static double over_logarithm(double low, double high, Density density) {
    double const half = std::log(high / low) / 2;
    double const spread = std::exp(half / std::sqrt(3.0));
    double const middle = std::sqrt(low * high);
    double const left = middle / spread;
    double const right = middle * spread;
    return half * (square(left) * density(left) + square(right) * density(right));
  }

  /// These two are per cm and unit of versine.
  double by_atoms(double versine) const {
    double sum = 0;
    for (std::size_t i = 0; i < atoms_.size(); ++i) {
      sum += material_.atom_density(material_.constituents[i]) * atoms_[i](versine / 2) / 2;
    }
    return sum;
  }

  /// Morse's approximation: Rutherford's cross section times the incoherent scattering function.
  double by_electrons(double versine) const {
    double const transfer = momentum_ * std::sqrt(2 * versine);
    double electrons = 0;
    for (Constituent const& part : material_.constituents) {
      electrons += material_.atom_density(part) * incoherent_function(part.z, transfer);
    }
    return electrons * rutherford_ / square(versine);
  }

  Material const& material_;
  double momentum_;
  std::vector<ElasticCrossSection> atoms_;
  double flat_below_ = 1e-3;
  double rutherford_ = 0;
  double widest_soft_ = 0;  ///< of a collision with an electron that makes no delta ray
};

/// The collisions below each knot, as an ElasticRow samples them.
struct Cumulative {
  static constexpr std::uint32_t last = ElasticRow::intervals;

  std::array<double, last + 1> versines{};
  std::array<Moments, last + 1> below{};
  std::array<double, last + 1> beyond{};

  explicit Cumulative(Deflections const& deflections) {
    double const least = deflections.least_versine();
    double const ratio = std::pow(deflections.greatest_versine() / least, 1.0 / last);
    versines[0] = least;
    below[0] = deflections.below_table();
    for (std::uint32_t i = 0; i < last; ++i) {
      double const low = versines[i];
      double const high = versines[i + 1] = ratio * low;
      double const first = deflections.first_moment(low, high);
      double const count = first * (high - low) / (low * high * std::log(ratio));
      below[i + 1] = {below[i].count + count, below[i].first + first,
                      below[i].second + count * low * high};
      beyond[i] = count;
    }
    for (std::uint32_t i = last; i-- > 0;) beyond[i] += beyond[i + 1];
  }

  double transport_mfp() const { return 1 / below[last].first; }

  /// How many uniform deflections have the two moments of the collisions below a knot.
  double soft_count(std::uint32_t knot) const {
    return 4.0 / 3 * below[knot].first * (below[knot].first / below[knot].second);
  }
};

/// Splits the collisions at the knot that gives flights of about `wanted` on average, or at the
/// first if real ones are longer.
ElasticRow::Split choose_split(Cumulative const& all, double wanted) {
  constexpr double widest_soft = 0.5;
  constexpr double greatest_soft_share = 0.9;
  constexpr double leeway = 1.25;
  double const mfp = all.transport_mfp();
  auto const is_short = [&](std::uint32_t knot) {
    return (all.soft_count(knot) + all.beyond[knot]) * wanted > leeway;
  };
  std::uint32_t knot = 0;
  while (is_short(knot) && all.versines[knot + 1] <= widest_soft &&
         all.below[knot + 1].first * mfp <= greatest_soft_share) {
    ++knot;
  }
  // If even that knot gives far shorter flights, the soft ones keep only their first moment.
  double const soft = min(all.soft_count(knot), max(4 / wanted, all.beyond[knot]));
  return {static_cast<float>((all.beyond[knot] + soft) * mfp),
          static_cast<float>(all.beyond[knot] * mfp),
          static_cast<float>(2 * all.below[knot].first / soft)};
}

/// The mean flight that resolves how a particle turns and slows, and the volume that it crosses.
double wanted_flight(double transport_mfp, double range, double radiation_length,
                     double thickness) {
  return min(min(transport_mfp, radiation_length), min(0.6 * range, thickness)) / 20;
}

}  // namespace

std::vector<ElasticRow> tabulate_elastic(Material const& material, Medium const& medium,
                                         Species species, double thickness,
                                         std::vector<ChargedRow>& charged) {
  float const lowest = medium.list == PhysicsList::precise ? 0 : medium.coulomb_energy;
  ChargedTable const table{InPlace{}(charged)};
  std::vector<ElasticRow> rows;
  std::vector<double> energies;
  std::vector<double> mfps;
  for (std::uint32_t bin = ElasticGrid::bin(lowest); bin < ElasticGrid::bins; ++bin) {
    double const energy = std::sqrt(double{ElasticGrid::edge(bin)} * ElasticGrid::edge(bin + 1));
    Cumulative const all(Deflections(material, species, energy, medium.electron_cut));
    double const mfp = all.transport_mfp();
    ElasticRow& row = rows.emplace_back();
    for (std::uint32_t i = 0; i <= ElasticRow::intervals; ++i) {
      row.knots[i] = {static_cast<float>(all.versines[i]), static_cast<float>(all.beyond[i] * mfp),
                      static_cast<float>(all.below[i].first * mfp),
                      static_cast<float>(all.soft_count(i) * mfp)};
    }
    double const flight =
        wanted_flight(mfp, table.slowing(energy).range, material.radiation_length, thickness);
    row.usual = choose_split(all, min<double>(flight, medium.step_limit));
    energies.push_back(energy);
    mfps.push_back(mfp);
  }

  for (std::uint32_t i = ChargedGrid::bin(lowest); i < charged.size(); ++i) {
    double const energy = ChargedGrid::edge(i);
    std::uint32_t const low =
        last_not_above(energy, energies.size() - 1, [&](std::uint32_t j) { return energies[j]; });
    double const part =
        std::log(energy / energies[low]) / std::log(energies[low + 1] / energies[low]);
    charged[i].slowing.transport_mfp =
        min(mfps[low] * std::pow(mfps[low + 1] / mfps[low], part), 1e36);
  }
  return rows;
}

}  // namespace fluence::transport
