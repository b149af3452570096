#pragma once

#include <G4EventManager.hh>
#include <G4VTrajectory.hh>
#include <map>
#include <memory>

#include "geant4/internals.hpp"
#include "geant4/shared_offload.hpp"

namespace fluence::geant4 {

/// A track on its way to the device, with the end of the last step that Geant4 gave it, if any.
struct OffloadedTrack {
  std::unique_ptr<G4Track> track;
  G4StepStatus status = fUndefined;
  G4VProcess const* process = nullptr;
  std::uint64_t key = 0;  ///< of its random numbers
};

/// Does for the offloaded species what G4TrackingManager and G4EventManager do for other
/// particles, but in parts, so that Geant4 can take over a track that the device began. A track
/// goes through `begin`, any `take_steps`, `end` and `release`.
class HostTracker {
 public:
  /// `plan` must outlive it.
  explicit HostTracker(RunPlan const& plan) : plan_(plan) {}

  /// Whether the device may take the track as it is, in a volume that is offloaded.
  bool can_offload(G4Track const& track) const;
  bool offloads(G4VPhysicalVolume const* placed) const;

  /// Tracks it with Geant4 from its start. Returns it if the device is to go on with it.
  OffloadedTrack process(std::unique_ptr<G4Track> track);

  /// Calls the tracking action and starts a trajectory. The step must have been initialised.
  void begin(G4Track& track);

  /// Has Geant4 go on from the post-step point, for at least one step. It stops when the track is
  /// no longer alive, or, if it `may_offload`, as soon as the device can go on with it unnoticed.
  void take_steps(G4Track& track, bool may_offload);

  /// Calls the tracking action and stores the trajectory.
  void end(G4Track& track);

  /// Stacks the secondaries and the track, or deletes them, as its status says. A track that is
  /// still alive is returned, for the device.
  OffloadedTrack release(std::unique_ptr<G4Track> track);

  /// Shows the step to the detector, the stepping actions and the trajectory.
  void show_step(G4VSensitiveDetector* detector, G4UserSteppingAction* regional) const;

  G4Step& step() const { return step_; }
  G4TrackVector& secondaries() const { return *step_.GetfSecondary(); }
  ManagerState const& state() const { return state_; }

  /// Forgets the trajectories of tracks that were suspended and never resumed.
  void begin_event() { suspended_.clear(); }

 private:
  void run_steps(G4Track& track, bool may_offload);
  void store_trajectory(G4Track const& track);

  RunPlan const& plan_;
  G4EventManager& events_ = *G4EventManager::GetEventManager();
  G4TrackingManager& tracking_ = *events_.GetTrackingManager();
  G4SteppingManager& stepping_ = *tracking_.GetSteppingManager();
  G4Step& step_ = *stepping_.GetStep();
  ManagerState state_ = ManagerState::of_this_thread();
  G4VTrajectory* trajectory_ = nullptr;                      ///< of the current track
  std::map<int, std::unique_ptr<G4VTrajectory>> suspended_;  ///< by track id
};

/// Whether Geant4 would give it another step.
inline bool goes_on(G4Track const& track) {
  return track.GetTrackStatus() == fAlive || track.GetTrackStatus() == fStopButAlive;
}

}  // namespace fluence::geant4
