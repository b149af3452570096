#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/units.hpp"
#include "transport/physics/grid.hpp"

namespace fluence::transport {

/// The edges of all the run's uneven bins, one axis after another (TallyRequests::edges).
using EdgeTable = Span<double const>;

/// The bins of one coordinate. Each holds its lower edge. They are numbered from 0; what lies below
/// them all is in bin -1, and what lies above is in bin `bins`.
struct MeshAxis {
  static constexpr std::uint32_t equal = ~std::uint32_t{0};

  double start = 0;
  double width = 1;  ///< of equal bins
  std::uint32_t bins = 1;
  std::uint32_t first_edge = equal;  ///< of uneven bins, in the EdgeTable
  double inverse_width = 1 / width;

  FLUENCE_FUNCTION int count() const { return static_cast<int>(bins); }
  FLUENCE_FUNCTION bool holds(int bin) const { return static_cast<std::uint32_t>(bin) < bins; }

  /// `index` is from 0 to `bins`.
  FLUENCE_FUNCTION double edge(int index, EdgeTable table) const {
    return first_edge == equal ? multiply_add<double>(index, width, start)
                               : table[first_edge + index];
  }

  FLUENCE_FUNCTION int bin(double value, EdgeTable table) const {
    if (!(value >= start)) return -1;
    if (first_edge == equal) {
      return static_cast<int>(min<double>((value - start) * inverse_width, bins));
    }
    return static_cast<int>(
        last_not_above(value, bins + 1, [&](std::uint32_t i) { return table[first_edge + i]; }));
  }

  /// How far a value in `bin` is from the nearest edge, leaving out those before `lowest`.
  FLUENCE_FUNCTION double gap(double value, int bin, EdgeTable table, int lowest = 0) const {
    double const below = edge(max(bin, lowest), table);
    double const above = edge(clamp(bin + 1, lowest, count()), table);
    return min(std::fabs(value - below), std::fabs(above - value));
  }

  /// The coordinate at a place that is counted in bins, and need not be whole.
  double at(double place, EdgeTable table) const {
    if (first_edge == equal) return start + place * width;
    int const whole = clamp(static_cast<int>(place), 0, count() - 1);
    return interpolate(edge(whole, table), edge(whole + 1, table), place - whole);
  }

  double width_of(int bin, EdgeTable table) const {
    return first_edge == equal ? width : edge(bin + 1, table) - edge(bin, table);
  }
};

}  // namespace fluence::transport
