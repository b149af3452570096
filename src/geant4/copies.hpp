#pragma once

#include <G4LogicalVolume.hh>
#include <G4VPVParameterisation.hh>
#include <G4VPhysicalVolume.hh>

namespace fluence::geant4 {

/// Gives a parameterised volume the place, solid and material of one copy, as Geant4's navigator
/// does on entering it. The change is to this thread's view of the volume alone.
inline void select_copy(G4VPhysicalVolume& placed, int copy) {
  G4VPVParameterisation& rule = *placed.GetParameterisation();
  G4VSolid* const solid = rule.ComputeSolid(copy, &placed);
  solid->ComputeDimensions(&rule, copy, &placed);
  rule.ComputeTransformation(copy, &placed);
  placed.SetCopyNo(copy);
  G4LogicalVolume& logical = *placed.GetLogicalVolume();
  logical.SetSolid(solid);
  if (G4Material* const material = rule.ComputeMaterial(copy, &placed)) {
    logical.UpdateMaterial(material);
  }
}

}  // namespace fluence::geant4
