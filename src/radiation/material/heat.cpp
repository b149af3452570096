#include "radiation/material/heat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>

namespace fluence::radiation {
namespace {

using Capacity = std::function<double(double)>;

// Temperatures in keV. They are powers of two, as are the ends of the octaves between them.
constexpr double table_bottom = 0x1p-50;
constexpr double lowest_ordinary = 0x1p-20;
constexpr double table_top = 0x1p20;

constexpr int degree = 12;
constexpr int samples_per_octave = 512;
constexpr double tolerance = 2e-14;
constexpr std::size_t most_fits_per_interval = 1024;  ///< a jump takes about 90

/// The upper limit leaves room for the energy not to overflow.
bool usable(double capacity) { return capacity >= 0 && capacity < 1e200; }

/// The capacity, or 0 where it is unusable or has lost digits to underflow.
double sample(Capacity const& capacity, double temperature) {
  double const value = capacity(temperature);
  return usable(value) && value > 1e-280 ? value : 0;
}

/// The Chebyshev interpolant of the capacity on an interval.
struct Fit {
  double start = 0;
  double end = 0;
  std::array<double, degree + 1> chebyshev{};
  double mean = 0;
  double range = 0;  ///< of the values sampled
  double error = 0;  ///< the largest found

  Fit(Capacity const& capacity, double from, double to) : start(from), end(to) {
    interpolate(capacity);
    int const checks = max(8, static_cast<int>(samples_per_octave * (end - start) / start));
    for (int i = 0; i < checks; ++i) {
      double const x = (2 * i + 1.0) / checks - 1;
      error = max(error, std::fabs(at(x) - sample(capacity, temperature_at(x))));
    }
  }

  /// Whether the first term outweighs the others, so that the interpolant cannot be negative.
  bool surely_positive() const {
    double others = 0;
    for (int k = 1; k <= degree; ++k) others += std::fabs(chebyshev[k]);
    return others <= chebyshev[0];
  }

  /// The terms of a HeatPiece. High ones that are only noise are left out: as powers they would be
  /// large and cancel, which would roughen the energy.
  std::vector<double> terms() const {
    double const noise = max(error, 1e-15 * chebyshev[0]);
    int last = degree;
    while (last > 0 && std::fabs(chebyshev[last]) <= noise) --last;
    std::vector<double> result(last + 1);
    for (int k = 0; k <= last; ++k) {
      double power = k % 2 == 0 ? 1 : -1;  // the coefficient of s^i in T_k(2 s - 1)
      for (int i = 0; i <= k; ++i) {
        result[i] += chebyshev[k] * power / (i + 1);
        power = power * 2 * (i * i - k * k) / ((i + 1) * (2 * i + 1));
      }
    }
    return result;
  }

 private:
  /// For x from -1 to 1. It stays inside the ends, where the capacity may jump.
  double temperature_at(double x) const {
    return clamp(start + (end - start) * (x + 1) / 2, std::nextafter(start, end),
                 std::nextafter(end, start));
  }

  void interpolate(Capacity const& capacity) {
    auto const cosine = [](int i) {
      return std::cos(std::numbers::pi * (i % (2 * degree)) / degree);
    };
    auto const halved_at_ends = [](int i) { return i == 0 || i == degree ? 0.5 : 1.0; };
    std::array<double, degree + 1> values{};
    for (int j = 0; j <= degree; ++j) values[j] = sample(capacity, temperature_at(cosine(j)));
    auto const [least, most] = std::minmax_element(values.begin(), values.end());
    range = *most - *least;

    // Fitting the excess over the least value makes a constant exact.
    for (int k = 0; k <= degree; ++k) {
      for (int j = 0; j <= degree; ++j) {
        chebyshev[k] += halved_at_ends(j) * (values[j] - *least) * cosine(j * k);
      }
      chebyshev[k] *= 2 * halved_at_ends(k) / degree;
    }
    chebyshev[0] += *least;
    for (int k = 0; k <= degree; k += 2) mean += chebyshev[k] / (1 - k * k);
  }

  /// Clenshaw's recurrence.
  double at(double x) const {
    double next = 0;
    double after_next = 0;
    for (int k = degree; k > 0; --k) {
      double const current = chebyshev[k] + 2 * x * next - after_next;
      after_next = next;
      next = current;
    }
    return chebyshev[0] + x * next - after_next;
  }
};

/// The rounding error of the capacity's own formula: what a fit still misses on a sliver of the
/// interval. A jump may lie in one sliver, but hardly in two.
double noise_in(Capacity const& capacity, double start, double end) {
  auto const on_sliver = [&](double fraction) {
    double const from = start + fraction * (end - start);
    return Fit(capacity, from, from + (end - start) / 128).error;
  };
  return min(on_sliver(0.29), on_sliver(0.83));
}

struct Polynomial {
  double start = 0;
  double end = 0;
  std::vector<double> terms;
};

/// Bisects an interval until polynomials fit. `energy` is that at its start. The widest parts go
/// first, so that a capacity that cannot be resolved is at least followed evenly.
std::vector<Polynomial> resolve(Capacity const& capacity, double start, double end, double energy) {
  std::vector<Polynomial> done;
  std::vector<Fit> fits{Fit(capacity, start, end)};
  for (std::size_t i = 0; i < fits.size(); ++i) {
    Fit const fit = fits[i];
    double const width = fit.end - fit.start;
    bool const accurate =
        fit.error <= tolerance * (fit.mean + energy / fit.end) ||
        (fit.error <= 1e-4 * fit.mean && fit.error <= 8 * noise_in(capacity, fit.start, fit.end));
    bool const negligible = (fit.range + fit.error) * width <= tolerance * energy ||
                            width <= 4 * std::numeric_limits<double>::epsilon() * fit.end;
    if (accurate && fit.surely_positive()) {
      done.push_back({fit.start, fit.end, fit.terms()});
    } else if (negligible || fits.size() >= most_fits_per_interval) {
      done.push_back({fit.start, fit.end, {fit.mean}});
    } else {
      fits.emplace_back(capacity, fit.start, fit.start + width / 2);
      fits.emplace_back(capacity, fit.start + width / 2, fit.end);
    }
  }
  std::sort(done.begin(), done.end(),
            [](Polynomial const& a, Polynomial const& b) { return a.start < b.start; });
  return done;
}

/// The ratio of successive temperatures in a search.
double search_step() { return std::exp2(1.0 / samples_per_octave); }

/// The first temperature found from `start` to `end` whose capacity is usable, or is not.
std::optional<double> find(Capacity const& capacity, bool is_usable, double start, double end) {
  double const step = search_step();
  for (double temperature = start; temperature <= end;) {
    if (usable(capacity(temperature)) == is_usable) return temperature;
    temperature *= step;
  }
  return {};
}

/// Where the polynomials start: as far down as the capacity can be trusted.
double coldest_of(Capacity const& capacity) {
  double const first = capacity(lowest_ordinary);
  if (usable(first)) {
    double coldest = lowest_ordinary;
    while (coldest > table_bottom && !find(capacity, false, coldest / 2, coldest) &&
           noise_in(capacity, coldest / 2, coldest) <= 1e-11 * sample(capacity, coldest)) {
      coldest /= 2;
    }
    return coldest;
  }

  // A capacity that freezes out, like Einstein's, overflows to inf / inf once it is all but zero.
  auto const thaw = find(capacity, true, lowest_ordinary, table_top);
  if (std::isnan(first) && thaw && std::fabs(capacity(*thaw * search_step())) < 1e-100)
    return *thaw;

  char const* const fault = std::isnan(first) ? "not a number"
                            : first < 0       ? "negative"
                                              : "infinite";
  throw std::invalid_argument(
      thaw ? fmt::format("the heat capacity is {} below {:.2g} keV", fault, *thaw)
           : fmt::format("the heat capacity is {}", fault));
}

/// The last temperature before the capacity becomes unusable, or infinity.
double hottest_of(Capacity const& capacity, double coldest, std::vector<double> const& kinks) {
  double high = find(capacity, false, max(coldest, lowest_ordinary), table_top).value_or(HUGE_VAL);
  for (double const kink : kinks) {
    if (kink > coldest && kink < min(high, table_top) && !usable(capacity(kink))) high = kink;
  }
  if (std::isinf(high)) return high;
  double low = max(coldest, high / search_step());
  for (int halving = 0; halving < std::numeric_limits<double>::digits; ++halving) {
    double const middle = (low + high) / 2;
    (usable(capacity(middle)) ? low : high) = middle;
  }
  return low;
}

/// The power of T that the capacity follows over the octave from `start`; 0 if it is nearly flat.
double exponent_of(Capacity const& capacity, double start) {
  double const exponent = std::log2(sample(capacity, 2 * start) / sample(capacity, start));
  return std::isfinite(exponent) && std::fabs(exponent) > 1e-4 ? exponent : 0;
}

/// The octaves from `coldest` to `top`, cut at the kinks.
std::vector<double> interval_ends(double coldest, double top, std::vector<double> ends) {
  for (int power = std::ilogb(coldest); power <= std::ilogb(top); ++power) {
    ends.push_back(std::ldexp(1.0, power));
  }
  std::erase_if(ends, [&](double end) { return !(end > coldest && end < top); });
  if (top > coldest) ends.push_back(top);
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

}  // namespace

void HeatTable::add(Capacity const& capacity, std::vector<double> const& kinks) {
  double const coldest = coldest_of(capacity);
  double const hottest = hottest_of(capacity, coldest, kinks);
  double const cold_exponent = exponent_of(capacity, coldest);
  if (cold_exponent < -0.999) {
    throw std::invalid_argument(
        "the heat capacity grows as 1 / T or faster towards T = 0, so the energy is infinite");
  }
  add_power_law(0, coldest, sample(capacity, coldest), cold_exponent);

  double start = coldest;
  for (double const end : interval_ends(coldest, min(hottest, table_top), kinks)) {
    for (Polynomial const& part : resolve(capacity, start, end, energy_at(start))) {
      add_polynomial(part.start, part.end, part.terms);
    }
    start = end;
  }

  // Both continuations let the energy grow without bound, so that any energy has a temperature.
  if (std::isinf(hottest)) {
    add_power_law(start, start, sample(capacity, start),
                  max(exponent_of(capacity, start / 2), 0.0));
  } else {
    add_polynomial(start, HUGE_VAL, {energy_at(start) / start});
  }
  first_piece_.push_back(pieces_.size());
  curve_of_.push_back(hottest_.size());
  hottest_.push_back(hottest);
}

void HeatTable::add_polynomial(double start, double end, std::vector<double> const& terms) {
  bool const continues_constant = pieces_.size() > first_piece_.back() && terms.size() == 1 &&
                                  pieces_.back().terms == 1 && pieces_.back().exponent == 0 &&
                                  terms_.back() == terms[0];
  if (continues_constant) return;
  pieces_.push_back({.start = start,
                     .energy = energy_at(start),
                     .scale = terms.size() == 1 ? 0 : 1 / (end - start),
                     .first_term = static_cast<std::uint32_t>(terms_.size()),
                     .terms = static_cast<std::uint32_t>(terms.size())});
  terms_.insert(terms_.end(), terms.begin(), terms.end());
}

void HeatTable::add_power_law(double start, double anchor, double capacity, double exponent) {
  if (exponent == 0) return add_polynomial(start, HUGE_VAL, {capacity});
  pieces_.push_back({.start = start,
                     .energy = energy_at(start) - capacity * start / (exponent + 1),
                     .scale = 1 / anchor,
                     .exponent = exponent,
                     .first_term = static_cast<std::uint32_t>(terms_.size()),
                     .terms = 1});
  terms_.push_back(capacity);
}

double HeatTable::energy_at(double temperature) const {
  return temperature == 0 ? 0 : pieces_.back().at(InPlace{}(terms_), temperature).energy;
}

}  // namespace fluence::radiation
