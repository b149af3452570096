#pragma once

#include "geant4/differences.hpp"
#include "geant4/options.hpp"

namespace fluence::geant4 {

/// The optional processes that the physics list gives electrons, positrons and photons.
struct PhysicsOptions {
  bool msc = false;
  bool rayleigh = false;
  bool makes_light = false;  ///< by Cherenkov radiation or scintillation
};

/// Reads this thread's processes and G4EmParameters, and records where Fluence differs.
PhysicsOptions check_physics_list(Differences& differences);

/// Records the user actions, trajectories and parallel worlds that will not see offloaded tracks.
void check_user_actions(Options const& options, Differences& differences);

}  // namespace fluence::geant4
