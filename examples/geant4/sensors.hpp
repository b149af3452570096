#pragma once

#include <G4VHitsCollection.hh>
#include <G4VSensitiveDetector.hh>
#include <vector>

/// An optical photon that a sensor has detected.
struct PhotonHit {
  int volume = 0;  ///< the sensor's place in the G4LogicalVolumeStore
  int copy = 0;
  float time = 0;
  float energy = 0;
};

struct PhotonHits : G4VHitsCollection {
  using G4VHitsCollection::G4VHitsCollection;
  std::vector<PhotonHit> hits;
};

/// The sensitive detector that G4OpBoundaryProcess calls for each photon that it detects.
class Sensors : public G4VSensitiveDetector {
 public:
  Sensors() : G4VSensitiveDetector("sensors") { collectionName.insert("photons"); }

  /// Those that lie behind a surface with an EFFICIENCY.
  static std::vector<G4LogicalVolume*> volumes();

  void Initialize(G4HCofThisEvent* collections) override;
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* readout) override;

 private:
  PhotonHits* collection_ = nullptr;
};
