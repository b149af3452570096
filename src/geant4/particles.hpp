#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4Positron.hh>
#include <G4Track.hh>
#include <G4UserSpecialCuts.hh>
#include <array>

#include "transport/physics/particle.hpp"

namespace fluence::geant4 {

inline constexpr std::array all_species{transport::Species::electron, transport::Species::positron,
                                        transport::Species::photon};

inline std::size_t index_of(transport::Species species) {
  return static_cast<std::size_t>(species);
}

/// In the order of transport::Species.
inline std::array<G4ParticleDefinition*, 3> const& offloaded_particles() {
  static std::array<G4ParticleDefinition*, 3> const all{
      G4Electron::Definition(), G4Positron::Definition(), G4Gamma::Definition()};
  return all;
}

inline G4ParticleDefinition* particle_of(transport::Species species) {
  return offloaded_particles()[index_of(species)];
}

inline transport::Species species_of(G4Track const& track) {
  double const charge = track.GetParticleDefinition()->GetPDGCharge();
  if (charge == 0) return transport::Species::photon;
  return charge < 0 ? transport::Species::electron : transport::Species::positron;
}

/// What ends a step at the device's own cuts. The process table owns it.
inline G4VProcess const* cut_process() {
  thread_local G4VProcess const* const only = new G4UserSpecialCuts("FluenceCut");
  return only;
}

}  // namespace fluence::geant4
