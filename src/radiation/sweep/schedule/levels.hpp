#pragma once

#include "parallel/world.hpp"
#include "radiation/quadrature/quadrature.hpp"
#include "radiation/sweep/schedule/level_sorter.hpp"

namespace fluence::radiation {

/// The hyperplanes of the first ordinate of a pair.
struct Levels {
  std::vector<std::uint32_t> of_zone;  ///< for a rank's own zones, and those across their faces
  std::vector<double> widths;          ///< the zones in each, on all ranks together
};

/// The ranks find these together, for each pair. They are the same on any number of ranks, so a
/// sweep takes the same order.
std::vector<Levels> find_levels(ZoneGraph const& graph, Quadrature const& quadrature,
                                parallel::World const& world);

}  // namespace fluence::radiation
