#pragma once

#include <G4LogicalVolume.hh>
#include <G4Navigator.hh>
#include <G4ReplicaNavigation.hh>
#include <G4Track.hh>
#include <G4TransportationManager.hh>
#include <G4VPVParameterisation.hh>
#include <G4VPhysicalVolume.hh>
#include <unordered_set>
#include <vector>

/// These move the thread's tracking navigator or change its volumes, so call them only between
/// tracks.
namespace fluence::geant4 {

inline G4Navigator& tracking_navigator() {
  return *G4TransportationManager::GetTransportationManager()->GetNavigatorForTracking();
}

/// Locates a track, and returns the volume of its next step, or null outside the world.
inline G4VPhysicalVolume const* volume_ahead(G4Track const& track) {
  return tracking_navigator().LocateGlobalPointAndSetup(
      track.GetPosition(), &track.GetMomentumDirection(), false, false);
}

/// A volume and all that are placed in it, at any depth. This one moves nothing.
inline std::unordered_set<G4LogicalVolume const*> volumes_within(G4LogicalVolume const& top) {
  std::unordered_set<G4LogicalVolume const*> found{&top};
  for (std::vector unvisited{&top}; !unvisited.empty();) {
    G4LogicalVolume const& mother = *unvisited.back();
    unvisited.pop_back();
    for (std::size_t i = 0; i < mother.GetNoDaughters(); ++i) {
      G4LogicalVolume const* const daughter = mother.GetDaughter(i)->GetLogicalVolume();
      if (found.insert(daughter).second) unvisited.push_back(daughter);
    }
  }
  return found;
}

/// Gives a parameterised volume the place, solid and material of one copy, as Geant4's navigator
/// does on entering it.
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

/// Likewise for any placed volume, which may be a replica.
inline void enter_copy(G4VPhysicalVolume& placed, int copy) {
  if (placed.IsParameterised()) {
    select_copy(placed, copy);
  } else if (placed.IsReplicated()) {
    G4ReplicaNavigation().ComputeTransformation(copy, &placed);
    placed.SetCopyNo(copy);
  }
}

}  // namespace fluence::geant4
