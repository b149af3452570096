#pragma once

#include "geant4/options.hpp"
#include "geant4/processes.hpp"

namespace fluence::geant4 {

/// Whether the device takes the muons too. It does if they have the standard processes and decay,
/// and nothing else that the electrons lack. `shower` has the processes of the other species.
bool offloads_muons(Options const& options, ListedProcesses const& shower);

}  // namespace fluence::geant4
