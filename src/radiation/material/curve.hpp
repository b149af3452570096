#pragma once

#include "core/math.hpp"
#include "core/span.hpp"

namespace fluence::radiation {

/// The first of the two ascending knots between which x lies; beyond them, of the nearest two.
FLUENCE_FUNCTION std::uint32_t interval_of(Span<double const> knots, double x) {
  std::uint32_t below = 0;
  std::uint32_t above = knots.size - 1;
  while (above - below > 1) {
    std::uint32_t const middle = (below + above) / 2;
    (x < knots[middle] ? above : below) = middle;
  }
  return below;
}

/// Values at ascending knots. Beyond the knots, the edge values hold.
struct CurveView {
  /// `log_log` falls back to linear between knots or values that are not both positive.
  enum class Scale { linear, log_log };

  Span<double const> knots;
  Span<double const> values;
  Scale scale = Scale::linear;

  FLUENCE_FUNCTION double operator()(double x) const {
    if (!(x < knots[knots.size - 1])) return values[knots.size - 1];
    if (x < knots[0]) return values[0];
    std::uint32_t const below = interval_of(knots, x);
    std::uint32_t const above = below + 1;
    double const from = knots[below];
    double const to = knots[above];
    double const low = values[below];
    double const high = values[above];
    if (scale == Scale::linear || from == 0 || low == 0 || high == 0) {
      return low + (x - from) / (to - from) * (high - low);
    }
    double const share = std::log(x / from) / std::log(to / from);
    return low * std::exp(share * (std::log(high) - std::log(low)));
  }
};

}  // namespace fluence::radiation
