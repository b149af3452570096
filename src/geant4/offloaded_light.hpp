#pragma once

#include <G4EventManager.hh>
#include <G4UserSteppingAction.hh>
#include <optional>

#include "geant4/offload.hpp"
#include "geant4/photon_hits.hpp"

namespace fluence::geant4 {

/// Has the device make one thread's light, in place of G4Cerenkov and G4Scintillation, which still
/// limit Geant4's steps. For its lifetime it stands in front of the user's stepping action, and so
/// sees both those steps and the replayed ones. A step that the replay discards makes no light.
class OffloadedLight : public G4UserSteppingAction {
 public:
  /// All must outlive it. Without a `device`, no light is made.
  OffloadedLight(ImportedLight const& light, DeviceLight* device, Balance& balance);
  ~OffloadedLight() override;
  OffloadedLight(OffloadedLight const&) = delete;
  OffloadedLight& operator=(OffloadedLight const&) = delete;

  void UserSteppingAction(G4Step const* step) override;

  bool has_steps() const { return !steps_.empty(); }

  /// Transports the light of the steps so far, and gives the detectors their hits.
  void flush();

 private:
  void stack_photons(bool stacks) const;
  void add(G4Step const& step, LightProcesses::Emission emission);
  transport::NavigationState locate(G4TouchableHandle const& touchable);

  ImportedLight const& light_;
  DeviceLight* device_;
  Balance& balance_;
  LightProcesses processes_;
  G4EventManager& events_ = *G4EventManager::GetEventManager();
  G4SteppingManager& stepping_ = *events_.GetTrackingManager()->GetSteppingManager();
  G4UserSteppingAction* users_ = stepping_.GetUserAction();
  ManagerState state_ = ManagerState::of_this_thread();
  std::optional<PhotonHits> hits_;

  G4TouchableHandle last_touchable_;
  transport::NavigationState last_place_;

  std::vector<transport::EmittingStep> steps_;
  std::vector<LightParent> parents_;  ///< of each of those
  double expected_photons_ = 0;
  std::uint64_t key_ = 0;  ///< of their random numbers
};

}  // namespace fluence::geant4
