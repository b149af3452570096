#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Reads each [[probe]] and [[detector]], for a problem whose mesh and boundaries are known. All
/// ranks call this together.
void read_instruments(io::Section const& input, parallel::World const& world, Problem& problem);

}  // namespace fluence::radiation
