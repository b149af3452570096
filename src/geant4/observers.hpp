#pragma once

#include "geant4/differences.hpp"
#include "geant4/options.hpp"
#include "geant4/processes.hpp"

class G4LogicalVolume;

namespace fluence::geant4 {

/// How much of the offloaded tracks the application will look at.
struct Observers {
  bool replays = false;       ///< if not, detectors get sums, and nothing else sees anything
  bool classifies = false;    ///< whether a new track may be other than urgent
  bool every_track = false;   ///< else only those with a step that is seen, and their secondaries
  bool every_step = false;    ///< else only those in volumes with a detector, an action or cuts
  bool splits_steps = false;  ///< whether a parallel world or a process may end one anywhere
};

/// Looks at this thread's user actions, detectors and processes. What the setting `hits` hides from
/// them is added to `differences`.
Observers find_observers(Options const& options, ListedProcesses const& processes,
                         Differences& differences);

/// Names those of this thread's user actions and detectors that would see optical photons in
/// flight, in the volumes that light can be in.
std::vector<std::string> find_photon_observers(std::vector<G4LogicalVolume const*> const& lit);

/// Whether G4UserSpecialCuts may stop a track in the volume.
bool has_special_cuts(G4LogicalVolume const& volume, ListedProcesses const& processes);

}  // namespace fluence::geant4
