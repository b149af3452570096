#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4NoProcess.hh>
#include <G4Positron.hh>
#include <G4Track.hh>
#include <array>

#include "transport/physics/particle.hpp"

namespace fluence::geant4 {

/// In the order of transport::Species.
inline std::array<G4ParticleDefinition*, 3> offloaded_particles() {
  return {G4Electron::Definition(), G4Positron::Definition(), G4Gamma::Definition()};
}

inline transport::Species species_of(G4Track const& track) {
  double const charge = track.GetParticleDefinition()->GetPDGCharge();
  if (charge == 0) return transport::Species::photon;
  return charge < 0 ? transport::Species::electron : transport::Species::positron;
}

/// A placeholder, for applications that do not expect a null process. The process table owns it.
inline G4VProcess const* no_process() {
  thread_local G4VProcess const* const none = new G4NoProcess;
  return none;
}

}  // namespace fluence::geant4
