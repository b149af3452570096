#pragma once

#include <G4VHitsCollection.hh>
#include <G4VUserDetectorConstruction.hh>
#include <vector>

#include "options.hpp"

/// What one event leaves in a logical volume, summed over its placements.
struct VolumeHit {
  int volume = 0;  ///< its place in the G4LogicalVolumeStore
  double energy_deposit = 0;
  double track_length = 0;  ///< of charged particles
};

/// An event's first collection.
struct CalorimeterHits : G4VHitsCollection {
  using G4VHitsCollection::G4VHitsCollection;
  std::vector<VolumeHit> hits;
};

/// A GDML file, with a calorimeter in the chosen volumes, and its optical sensors. It knows nothing
/// of Fluence.
class Detector : public G4VUserDetectorConstruction {
 public:
  explicit Detector(Options const& options);

  G4VPhysicalVolume* Construct() override { return world_; }
  void ConstructSDandField() override;

 private:
  G4VPhysicalVolume* world_;
  std::vector<G4LogicalVolume*> sensitive_;
  std::vector<G4LogicalVolume*> sensors_;
  G4ThreeVector field_;
};
