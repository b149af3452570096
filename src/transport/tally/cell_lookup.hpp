#pragma once

#include "transport/tally/named_view.hpp"

namespace fluence::transport {

inline constexpr std::uint32_t no_cell = ~std::uint32_t{0};

/// The innermost of a tally's cells that holds a placed volume, or is it.
template <class Tally>
FLUENCE_FUNCTION std::uint32_t cell_at(Path path, Tally const& tally, NamedView const& tallies,
                                       Hierarchy const& hierarchy) {
  auto const is_chosen = [&](std::uint32_t volume) {
    return tallies.roles[tally.first_role + volume].chosen;
  };
  std::uint32_t cell = no_cell;
  if (is_chosen(hierarchy.world())) cell = 0;
  std::uint32_t before = 0;
  hierarchy.descend(path, [&](std::uint32_t placement, std::uint32_t copy) {
    CellOffset const offset = tallies.offsets[tally.first_offset + placement];
    before += offset.first + copy * offset.per_copy;
    if (is_chosen(hierarchy.placements[placement].volume)) cell = before;
  });
  return cell;
}

}  // namespace fluence::transport
