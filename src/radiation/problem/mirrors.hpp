#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Fits the quadrature to the whole mesh's mirrors, once the boundaries have been assigned. All
/// ranks call this together, and the result does not depend on their number.
void fit_quadrature(Problem& problem, parallel::World const& world);

}  // namespace fluence::radiation
