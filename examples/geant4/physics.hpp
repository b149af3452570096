#pragma once

#include <G4VModularPhysicsList.hh>

/// FTFP_BERT, except that electrons, positrons and photons have just the models that Fluence has.
/// So an offloaded run and one in Geant4 alone simulate the same physics.
class MatchedPhysicsList : public G4VModularPhysicsList {
 public:
  MatchedPhysicsList();
};
