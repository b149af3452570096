#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4MuonMinus.hh>
#include <G4MuonPlus.hh>
#include <G4Positron.hh>
#include <G4Track.hh>
#include <G4UserSpecialCuts.hh>
#include <array>
#include <vector>

#include "transport/physics/particle.hpp"
#include "transport/source/sources.hpp"

namespace fluence::geant4 {

inline constexpr std::array shower_species{
    transport::Species::electron, transport::Species::positron, transport::Species::photon};

inline std::size_t index_of(transport::Species species) {
  return static_cast<std::size_t>(species);
}

/// The first call for a species defines its particle, which must be before Geant4 is initialised.
inline G4ParticleDefinition* particle_of(transport::Species species) {
  switch (species) {
    case transport::Species::electron:
      return G4Electron::Definition();
    case transport::Species::positron:
      return G4Positron::Definition();
    case transport::Species::negative_muon:
      return G4MuonMinus::Definition();
    case transport::Species::positive_muon:
      return G4MuonPlus::Definition();
    default:
      return G4Gamma::Definition();
  }
}

/// In the order of transport::Species.
inline std::vector<transport::Species> offloaded_species(bool with_muons) {
  using enum transport::Species;
  if (with_muons) return {electron, positron, photon, negative_muon, positive_muon};
  return {electron, positron, photon};
}

inline transport::Species species_of(G4Track const& track) {
  return transport::species_of(track.GetParticleDefinition()->GetPDGEncoding())
      .value_or(transport::Species::photon);
}

/// What ends a step at the device's own cuts. The process table owns it.
inline G4VProcess const* cut_process() {
  thread_local G4VProcess const* const only = new G4UserSpecialCuts("FluenceCut");
  return only;
}

}  // namespace fluence::geant4
