#pragma once

#include <string>

#include "transport/model.hpp"
#include "transport/results.hpp"

/// What a user reads on the terminal.
namespace fluence::transport {

/// One line, such as "100 e- of 10 GeV in testem3.gdml".
std::string describe(Problem const& problem);

/// The sizes of a problem, its cut energies and the memory that each rank needs.
std::string describe_sizes(Model const& model);

/// What to add to a run's command line to transport one of its primaries alone.
std::string replay_option(std::uint64_t primary);

/// The throughput over `seconds`, the energy balance, what was skipped or killed, the volumes with
/// the most energy, and the resolutions.
std::string summarise(Model const& model, Results const& results, double seconds);

}  // namespace fluence::transport
