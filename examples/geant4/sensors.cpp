#include "sensors.hpp"

#include <G4LogicalBorderSurface.hh>
#include <G4LogicalSkinSurface.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4OpticalPhoton.hh>
#include <G4OpticalSurface.hh>
#include <set>

namespace {

bool detects(G4LogicalSurface const* surface) {
  auto const* const optical =
      surface ? dynamic_cast<G4OpticalSurface const*>(surface->GetSurfaceProperty()) : nullptr;
  G4MaterialPropertiesTable const* const table =
      optical ? optical->GetMaterialPropertiesTable() : nullptr;
  return table && table->GetProperty(kEFFICIENCY);
}

}  // namespace

std::vector<G4LogicalVolume*> Sensors::volumes() {
  std::set<G4LogicalVolume const*> behind_borders;
  for (auto const& [placements, border] : *G4LogicalBorderSurface::GetSurfaceTable()) {
    if (detects(border)) behind_borders.insert(placements.second->GetLogicalVolume());
  }
  std::vector<G4LogicalVolume*> found;
  for (G4LogicalVolume* const volume : *G4LogicalVolumeStore::GetInstance()) {
    if (behind_borders.contains(volume) || detects(G4LogicalSkinSurface::GetSurface(volume))) {
      found.push_back(volume);
    }
  }
  return found;
}

void Sensors::Initialize(G4HCofThisEvent* collections) {
  collection_ = new PhotonHits(GetName(), collectionName[0]);
  collections->AddHitsCollection(GetCollectionID(0), collection_);
}

G4bool Sensors::ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) {
  // Any other step of a photon has no deposit, or comes here when the track has been killed.
  G4Track const& track = *step->GetTrack();
  if (track.GetDefinition() != G4OpticalPhoton::Definition() || track.GetTrackStatus() != fAlive ||
      step->GetTotalEnergyDeposit() == 0) {
    return false;
  }
  G4StepPoint const& arrival = *step->GetPostStepPoint();
  G4VTouchable const& sensor = *arrival.GetTouchable();
  collection_->hits.push_back({sensor.GetVolume()->GetLogicalVolume()->GetInstanceID(),
                               sensor.GetCopyNumber(), static_cast<float>(arrival.GetGlobalTime()),
                               static_cast<float>(step->GetTotalEnergyDeposit())});
  return true;
}
