#pragma once

#include <G4Step.hh>

#include "geant4/internals.hpp"
#include "geant4/touchable_cache.hpp"

namespace fluence::geant4 {

/// The track whose step made some light.
struct LightParent {
  int id = 0;
  double weight = 1;
  LightProcesses::Emission emission;
};

/// Gives detected photons to one thread's sensitive detectors, as G4OpBoundaryProcess::InvokeSD
/// does.
class PhotonHits {
 public:
  /// All must outlive it.
  PhotonHits(ImportedLight const& light, transport::offload::LightService const& service,
             LightProcesses const& processes);

  /// This may select other copies of replicas and of parameterised volumes.
  void deliver(transport::DetectedPhoton const& photon, LightParent const& parent);

 private:
  G4VProcess const* creator_of(transport::DetectedPhoton const& photon,
                               LightParent const& parent) const;

  LightProcesses const& processes_;
  TouchableCache touchables_;
  G4Step step_;
  ManagerState state_ = ManagerState::of_this_thread();
};

}  // namespace fluence::geant4
