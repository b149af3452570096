#pragma once

#include <cstdint>

#include "core/span.hpp"

namespace fluence::radiation {

/// A zone's turn in a sweep.
struct alignas(8) Visit {
  std::uint32_t zone = 0;
  std::uint32_t plan = 0;  ///< three bits for each corner, in upwind order, and these flags:

  static constexpr std::uint32_t has_cuts = 1U << 24;
  static constexpr std::uint32_t is_cyclic = 1U << 25;  ///< the corners have no upwind order

  FLUENCE_FUNCTION std::uint32_t corner(std::uint32_t turn) const { return plan >> (3 * turn) & 7; }
};

/// An outer face whose upwind zone is not swept first, so that its inflow is lagged. Each side of
/// the face is a cut, and is the way in for one ordinate of the pair.
struct Cut {
  std::uint32_t side = 0;
  std::uint32_t corner = 0;
  std::uint32_t pair = 0;
};

/// The zones of a level (a hyperplane) depend only on earlier levels. The second ordinate of a pair
/// takes the first's levels and corners backwards.
struct ScheduleView {
  Visit const* visits = nullptr;           ///< every zone, for each pair
  Span<std::uint32_t const> level_starts;  ///< among a pair's visits, with the end of the last
  Span<std::uint32_t const> first_level;   ///< each pair's place in level_starts
  Span<Cut const> cuts;                    ///< by pair, then by side
  Span<std::uint32_t const> first_cut;     ///< of each pair

  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  FLUENCE_FUNCTION std::uint32_t levels(std::uint32_t angle) const {
    return first_level[angle / 2 + 1] - first_level[angle / 2] - 1;
  }

  /// Empty beyond the angle's last level.
  FLUENCE_FUNCTION Range level(std::uint32_t angle, std::uint32_t number) const {
    std::uint32_t const count = levels(angle);
    if (number >= count) return {};
    std::uint32_t const at = first_level[angle / 2] + (angle % 2 ? count - 1 - number : number);
    return {level_starts[at], level_starts[at + 1] - level_starts[at]};
  }

  static constexpr std::uint32_t uncut = ~std::uint32_t{0};

  FLUENCE_FUNCTION std::uint32_t find_cut(std::uint32_t pair, std::uint32_t side) const {
    std::uint32_t low = first_cut[pair];
    std::uint32_t high = first_cut[pair + 1];
    while (low < high) {
      std::uint32_t const middle = low + (high - low) / 2;
      if (cuts[middle].side == side) return middle;
      if (cuts[middle].side < side) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return uncut;
  }
};

}  // namespace fluence::radiation
