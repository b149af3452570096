#include "radiation/material/heat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>

#include "radiation/material/capacity_fit.hpp"

namespace fluence::radiation {
namespace {

using namespace capacity_fit;

// Temperatures in keV. They are powers of two, as are the ends of the octaves between them.
constexpr double table_bottom = 0x1p-50;
constexpr double lowest_ordinary = 0x1p-20;
constexpr double table_top = 0x1p20;

/// The ratio of successive temperatures in a search.
double search_step() { return std::exp2(1.0 / samples_per_octave); }

/// The first temperature found from `start` to `end` whose capacity is usable, or is not.
std::optional<double> first_where(Capacity const& capacity, bool is_usable, double start,
                                  double end) {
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
    while (coldest > table_bottom && !first_where(capacity, false, coldest / 2, coldest) &&
           noise_in(capacity, coldest / 2, coldest) <= 1e-11 * sample(capacity, coldest)) {
      coldest /= 2;
    }
    return coldest;
  }

  // A capacity that freezes out, like Einstein's, overflows to inf / inf once it is all but zero.
  auto const thaw = first_where(capacity, true, lowest_ordinary, table_top);
  if (std::isnan(first) && thaw && std::fabs(capacity(*thaw * search_step())) < 1e-100) {
    return *thaw;
  }

  char const* const fault = std::isnan(first) ? "not a number"
                            : first < 0       ? "negative"
                                              : "infinite";
  throw std::invalid_argument(
      thaw ? fmt::format("the heat capacity is {} below {:.2g} keV", fault, *thaw)
           : fmt::format("the heat capacity is {}", fault));
}

/// The last temperature before the capacity becomes unusable, or infinity.
double hottest_of(Capacity const& capacity, double coldest, std::vector<double> const& kinks) {
  double high =
      first_where(capacity, false, max(coldest, lowest_ordinary), table_top).value_or(HUGE_VAL);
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
