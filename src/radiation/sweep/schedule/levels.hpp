#pragma once

#include "parallel/world.hpp"
#include "radiation/quadrature/quadrature.hpp"
#include "radiation/sweep/schedule/level_sorter.hpp"

namespace fluence::radiation {

/// The hyperplanes of the first ordinate of a pair.
struct Levels {
  std::vector<std::uint32_t> of_zone;  ///< for a rank's own zones, and those across their faces
  std::uint32_t depth = 0;             ///< how many there are on all ranks together
};

/// Those of the whole mesh, for each pair, which the ranks find together.
std::vector<Levels> find_levels(ZoneGraph const& graph, Quadrature const& quadrature,
                                parallel::World const& world);

/// Those of a rank's own zones, as if no others fed them.
std::vector<Levels> find_own_levels(ZoneGraph const& graph, Quadrature const& quadrature);

}  // namespace fluence::radiation
