#pragma once

#include <string>

#include "radiation/output/results.hpp"
#include "radiation/problem/problem.hpp"

/// What a user reads on the terminal.
namespace fluence::radiation {

/// One line, such as "100000 zones, 16 groups, 80 angles, steps of 0.01 ns to 0.04 ns".
std::string describe(Problem const& problem);

/// The throughput over `sweep_seconds`, the work of converging, the range of temperatures, the
/// memory used and the energy balance.
std::string summarise(Problem const& problem, Results const& results, double sweep_seconds);

}  // namespace fluence::radiation
