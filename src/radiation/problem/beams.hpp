#pragma once

#include "radiation/problem/boundaries.hpp"

namespace fluence::radiation {

/// Gives each beam an ordinate of its own, and each of its images in the mirrors too. Their weights
/// are so small that they change nothing else, and the beam keeps exactly its direction. The
/// quadrature must have been fitted to the mirrors. All ranks call this together.
void add_beam_ordinates(std::vector<BoundaryEntry> const& entries, io::Section const& input,
                        parallel::World const& world, Problem& problem);

}  // namespace fluence::radiation
