#include "geant4/host_tracker.hpp"

#include <G4ProcessManager.hh>
#include <G4RichTrajectory.hh>
#include <G4SmoothTrajectory.hh>
#include <G4Trajectory.hh>
#include <G4VSensitiveDetector.hh>

#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

/// `kind` is the number of /tracking/storeTrajectory.
G4VTrajectory* make_trajectory(int kind, G4Track const& track) {
  if (kind == 2) return new G4SmoothTrajectory(&track);
  if (kind == 3 || kind == 4) return new G4RichTrajectory(&track);
  return new G4Trajectory(&track);
}

}  // namespace

bool HostTracker::can_offload(G4Track const& track) const {
  // The log of a shower takes 2 kB for each MeV, so Geant4 takes the first steps of larger ones.
  constexpr double highest_replayed = 200 * CLHEP::GeV;
  bool const replays = plan_.offload && plan_.observers.replays;
  double const energy = track.GetKineticEnergy();
  if (!(energy > 0 && energy <= (replays ? highest_replayed : transport::highest_energy)))
    return false;
  // A slower one, as from a pion at rest, would come back after a few steps, and its event would
  // wait for the device twice. The device's stopping power is also rough at the end of a range.
  constexpr double slowest_muon = 10 * CLHEP::MeV;
  if (energy < slowest_muon && transport::is_muon(species_of(track))) return false;
  G4DynamicParticle const& particle = *track.GetDynamicParticle();
  if (particle.GetPreAssignedDecayProducts() || particle.GetPreAssignedDecayProperTime() >= 0)
    return false;
  if (!plan_.offload) return true;

  auto const keep = [](char const* why) {
    report_difference("Geant4 keeps the tracks", why);
    return false;
  };
  if (track.GetWeight() != 1 && !plan_.offload->service.settings().weights) {
    return keep("with weights, since hits are sums");
  }
  if (tracking_.GetVerboseLevel() > 0) return keep("whose steps /tracking/verbose prints");
  if (tracking_.GetStoreTrajectory() != 0 && !plan_.observers.every_step &&
      plan_.hits != Hits::sums) {
    return keep("whose trajectories were asked for after the run began");
  }
  return true;
}

bool HostTracker::offloads(G4VPhysicalVolume const* placed) const {
  return placed && plan_.offloaded.contains(placed->GetLogicalVolume());
}

OffloadedTrack HostTracker::process(std::unique_ptr<G4Track> track) {
  stepping_.SetInitialStep(track.get());
  begin(*track);
  run_steps(*track, true);
  end(*track);
  return release(std::move(track));
}

void HostTracker::begin(G4Track& track) {
  state_.tracked = state_.stepped = &track;
  track.SetStep(&step_);
  trajectory_ = nullptr;
  if (G4UserTrackingAction* const action = tracking_.GetUserTrackingAction()) {
    tracking_.SetTrajectory(nullptr);
    action->PreUserTrackingAction(&track);
    trajectory_ = tracking_.GimmeTrajectory();
  }
  int const kind = tracking_.GetStoreTrajectory();
  if (kind == 0 || trajectory_) return;
  trajectory_ = make_trajectory(kind, track);
  tracking_.SetTrajectory(trajectory_);
}

void HostTracker::take_steps(G4Track& track, bool may_offload) {
  if (!goes_on(track)) return;
  G4StepPoint& post = *step_.GetPostStepPoint();
  G4StepStatus const status = post.GetStepStatus();
  G4VProcess const* const process = post.GetProcessDefinedStep();
  G4TouchableHandle origin;  // a handle that is null cannot be copied, only assigned
  origin = track.GetOriginTouchableHandle();
  track.SetTouchableHandle(track.GetNextTouchableHandle());
  stepping_.SetInitialStep(&track);
  track.SetOriginTouchableHandle(origin);
  post.SetStepStatus(status);
  post.SetProcessDefinedStep(process);
  run_steps(track, may_offload);
}

void HostTracker::run_steps(G4Track& track, bool may_offload) {
  // A tracking action, a trajectory or a parallel world would see the track end and begin again.
  bool const is_watched =
      tracking_.GetUserTrackingAction() || trajectory_ || plan_.observers.splits_steps;
  may_offload = may_offload && !(is_watched && plan_.offload && plan_.observers.replays);

  G4ProcessManager& processes = *track.GetDefinition()->GetProcessManager();
  stepping_.GetProcessNumber();
  processes.StartTracking(&track);
  std::uint64_t steps = 0;
  while (goes_on(track)) {
    ++steps;
    track.IncrementCurrentStepNumber();
    stepping_.Stepping();
    if (trajectory_ && tracking_.GetStoreTrajectory() != 0) trajectory_->AppendStep(&step_);
    if (state_.is_aborted) track.SetTrackStatus(fKillTrackAndSecondaries);
    if (may_offload && track.GetTrackStatus() == fAlive && offloads(track.GetNextVolume()) &&
        can_offload(track)) {
      break;
    }
  }
  processes.EndTracking();
  *plan_.host_steps += steps;
}

void HostTracker::show_step(G4VSensitiveDetector* detector, G4UserSteppingAction* regional) const {
  if (detector && step_.GetControlFlag() != AvoidHitInvocation) detector->Hit(&step_);
  G4UserSteppingAction* const action = stepping_.GetUserAction();
  if (action || regional) {
    state_.volume = step_.GetPreStepPoint()->GetPhysicalVolume();
    state_.status = step_.GetPostStepPoint()->GetStepStatus();
    state_.at_rest_secondaries = state_.along_step_secondaries = state_.post_step_secondaries = 0;
    (state_.status == fAtRestDoItProc ? state_.at_rest_secondaries : state_.post_step_secondaries) =
        static_cast<int>(step_.GetNumberOfSecondariesInCurrentStep());
    if (action) action->UserSteppingAction(&step_);
    if (regional) regional->UserSteppingAction(&step_);
  }
  if (trajectory_ && tracking_.GetStoreTrajectory() != 0) trajectory_->AppendStep(&step_);
}

void HostTracker::end(G4Track& track) {
  if (G4UserTrackingAction* const action = tracking_.GetUserTrackingAction()) {
    action->PostUserTrackingAction(&track);
    trajectory_ = tracking_.GimmeTrajectory();
  }
  if (trajectory_) store_trajectory(track);
}

void HostTracker::store_trajectory(G4Track const& track) {
  std::unique_ptr<G4VTrajectory> trajectory(std::exchange(trajectory_, nullptr));
  tracking_.SetTrajectory(nullptr);
  if (tracking_.GetStoreTrajectory() == 0) return;
  if (auto earlier = suspended_.extract(track.GetTrackID())) {
    earlier.mapped()->MergeTrajectory(trajectory.get());
    trajectory = std::move(earlier.mapped());
  }
  G4TrackStatus const status = track.GetTrackStatus();
  if (!goes_on(track) && status != fStopAndKill && status != fKillTrackAndSecondaries &&
      status != fPostponeToNextEvent) {
    suspended_[track.GetTrackID()] = std::move(trajectory);
    return;
  }
  if (!state_.trajectories) {
    state_.trajectories = new G4TrajectoryContainer;
    events_.GetNonconstCurrentEvent()->SetTrajectoryContainer(state_.trajectories);
  }
  state_.trajectories->insert(trajectory.release());
}

OffloadedTrack HostTracker::release(std::unique_ptr<G4Track> track) {
  G4TrackStatus const status = track->GetTrackStatus();
  if (status == fKillTrackAndSecondaries || state_.is_aborted) {
    for (G4Track const* const secondary : secondaries()) delete secondary;
    secondaries().clear();
    return {};
  }
  if (status != fAlive && status != fStopAndKill) {
    track->SetTouchableHandle(track->GetNextTouchableHandle());
    events_.GetStackManager()->PushOneTrack(track.release());
  }
  if (!secondaries().empty()) events_.StackTracks(&secondaries());
  if (status != fAlive) return {};
  G4StepPoint const& post = *step_.GetPostStepPoint();
  return {std::move(track), post.GetStepStatus(), post.GetProcessDefinedStep()};
}

}  // namespace fluence::geant4
