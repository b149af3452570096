#pragma once

#include "transport/material/material.hpp"

namespace fluence::transport::detail {

/// The properties of a material that enter its ionisation loss.
struct Ionisation {
  double mean_excitation = 0;  ///< MeV
  DensityEffect density_effect;
};

/// Derives them by the rules of Geant4's G4IonisParamMat, so that stopping powers agree with
/// Geant4's. The material has its density, constituents and electron density already.
Ionisation derive_ionisation(Material const& material, MaterialRecipe const& recipe);

}  // namespace fluence::transport::detail
