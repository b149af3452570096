#pragma once

#include <string>

#include "transport/simulation.hpp"

/// What a user reads on the terminal.
namespace fluence::transport {

/// One line, such as "100 e- of 10 GeV in testem3.gdml".
std::string describe(Problem const& problem);

/// The sizes of a problem, its cut energies and the memory that each rank needs.
std::string describe_sizes(Model const& model);

/// The throughput over `seconds`, the energy balance, and the volumes with the most energy.
std::string summarise(Problem const& problem, Results const& results, double seconds);

}  // namespace fluence::transport
