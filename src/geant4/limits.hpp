#pragma once

#include "geant4/detector_import.hpp"
#include "transport/offload/settings.hpp"

namespace fluence::geant4 {

/// Gives `settings` each volume's cuts, roulette, limit on photons' steps and reactions' cross
/// sections, if any volume has one. Throws std::invalid_argument if an option names no region.
void add_limits(std::vector<Geant4Volume> const& volumes, Options const& options,
                ListedProcesses const& processes, transport::offload::Settings& settings,
                ContentHash& hash);

}  // namespace fluence::geant4
