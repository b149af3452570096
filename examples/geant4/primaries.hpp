#pragma once

#include <G4ParticleDefinition.hh>
#include <G4VSolid.hh>
#include <vector>

#include "options.hpp"

/// So many like particles.
struct Shot {
  G4ParticleDefinition const* particle = nullptr;
  double energy = 0;  ///< kinetic
  G4ThreeVector direction;
  G4ThreeVector position;
  double time = 0;
  int count = 1;
};

using Primaries = std::vector<Shot>;

/// Those of each event, from the gun or the HepMC3 file. Geant4 must be initialised.
std::vector<Primaries> read_primaries(Options const& options, G4VSolid const& world);
