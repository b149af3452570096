#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// One key of [boundary].
struct BoundaryEntry {
  std::string name;
  Boundary boundary;
  std::string meaning;  ///< the same for conditions that are the same
};

/// Reads all that needs no mesh, with the default first. The problem's time must be known.
std::vector<BoundaryEntry> read_boundaries(io::Section const& input, Problem& problem);

/// Gives each exterior face of the problem's mesh its condition.
void assign_boundaries(std::vector<BoundaryEntry> const& entries, io::Section const& input,
                       bool is_generated, parallel::World const& world, Problem& problem);

}  // namespace fluence::radiation
