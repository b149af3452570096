#pragma once

#include <string>
#include <vector>

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// A table of how each of these numbers of ranks would share the sweep. `problem` is one rank's
/// alone, and has the mesh that `whole` defines.
std::string forecast_sharing(Problem const& problem, WholeMesh const& whole,
                             std::vector<int> const& rank_counts);

}  // namespace fluence::radiation
