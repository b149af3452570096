#include "geant4/photon_hits.hpp"

#include <G4Cerenkov.hh>
#include <G4OpBoundaryProcess.hh>
#include <G4OpticalPhoton.hh>
#include <G4Scintillation.hh>
#include <G4VSensitiveDetector.hh>

#include "geant4/convert.hpp"

namespace fluence::geant4 {

PhotonHits::PhotonHits(ImportedLight const& light, transport::offload::LightService const& service,
                       LightProcesses const& processes)
    : processes_(processes),
      touchables_(light.geometry.world, light.geometry.volumes,
                  [hierarchy = service.hierarchy()](transport::Path path) {
                    return transport::offload::levels_of(hierarchy, path);
                  }) {}

void PhotonHits::deliver(transport::DetectedPhoton const& photon, LightParent const& parent) {
  touchables_.trim();
  Cell const& sensor = touchables_.find(photon.path);
  if (!sensor.detector) return;
  Cell const& before = touchables_.find(photon.from_path);
  before.select();

  auto const unit_vector = [](float const(&v)[3]) {
    return G4ThreeVector(v[0], v[1], v[2]).unit();
  };
  G4Track track(new G4DynamicParticle(G4OpticalPhoton::Definition(), unit_vector(photon.direction),
                                      photon.energy),
                photon.time, from_cm(photon.position));
  track.SetPolarization(unit_vector(photon.polarisation));
  track.SetTrackID(++state_.last_track_id);
  track.SetParentID(parent.id);
  track.SetWeight(parent.weight);
  track.SetCreatorProcess(creator_of(photon, parent));
  track.SetTouchableHandle(before.touchable);
  track.SetNextTouchableHandle(sensor.touchable);
  track.IncrementCurrentStepNumber();
  track.SetStep(&step_);
  step_.InitializeStep(&track);
  step_.SetTotalEnergyDeposit(photon.energy);

  G4StepPoint& post = *step_.GetPostStepPoint();
  post.SetStepStatus(fGeomBoundary);
  post.SetProcessDefinedStep(processes_.transportation);
  post.SetTouchableHandle(sensor.touchable);
  post.SetMaterial(sensor.material);
  post.SetMaterialCutsCouple(sensor.couple);
  post.SetSensitiveDetector(sensor.detector);
  sensor.select();
  set_detection_status(*processes_.boundary);
  sensor.detector->Hit(&step_);
}

G4VProcess const* PhotonHits::creator_of(transport::DetectedPhoton const& photon,
                                         LightParent const& parent) const {
  using Origin = transport::DetectedPhoton::Origin;
  switch (photon.origin) {
    case Origin::cherenkov:
      return parent.emission.cherenkov;
    case Origin::scintillation:
      return parent.emission.scintillation;
    case Origin::shifter:
      return processes_.shifter;
    default:
      return processes_.second_shifter;
  }
}

}  // namespace fluence::geant4
