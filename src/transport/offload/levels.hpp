#pragma once

#include <cstdint>
#include <vector>

#include "transport/geometry/hierarchy.hpp"

namespace fluence::transport::offload {

/// One step down from the world.
struct Level {
  std::uint32_t volume = 0;    ///< an index in Detector::volumes
  std::uint32_t daughter = 0;  ///< an index in its mother's Volume::daughters
  std::uint32_t copy = 0;      ///< from 0, if the mother has a row
};

/// The placements from the world down to a placed volume; none for the world itself.
inline std::vector<Level> levels_of(Hierarchy const& hierarchy, Path path) {
  std::vector<Level> found;
  std::uint32_t mother = hierarchy.world();
  hierarchy.descend(path, [&](std::uint32_t placement, std::uint32_t copy) {
    std::uint32_t const daughter = placement - hierarchy.volumes[mother].first_placement;
    mother = hierarchy.placements[placement].volume;
    found.push_back({mother, daughter, copy});
  });
  return found;
}

/// The inverse of that.
inline NavigationState state_at(Hierarchy const& hierarchy, std::vector<Level> const& levels) {
  NavigationState state{0, hierarchy.world()};
  std::uint32_t bits = 0;
  for (Level const& level : levels) {
    state.path |= Path{level.daughter + level.copy + 1} << bits;
    bits += hierarchy.volumes[state.volume].path_bits;
    state.volume = level.volume;
  }
  return state;
}

}  // namespace fluence::transport::offload
