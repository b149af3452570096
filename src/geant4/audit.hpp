#pragma once

#include "geant4/notes.hpp"
#include "geant4/options.hpp"

namespace fluence::geant4 {

/// What the physics list asks of electrons, positrons and photons, where Fluence has a choice.
struct ListedPhysics {
  bool msc = false;
  bool rayleigh = false;
  bool makes_light = false;  ///< by Cherenkov radiation or scintillation
};

/// Reads this thread's processes and their options, and notes where Fluence differs.
ListedPhysics audit_physics(Notes& notes);

/// Notes the parts of this thread's application that will not see offloaded tracks as they would.
void audit_application(Options const& options, Notes& notes);

}  // namespace fluence::geant4
