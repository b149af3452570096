#pragma once

#include <G4StepStatus.hh>

class G4GammaGeneralProcess;
class G4OpBoundaryProcess;
class G4ParallelWorldProcess;
class G4Track;
class G4TrajectoryContainer;
class G4VPhysicalVolume;
class G4VProcess;

/// The few private members of Geant4's classes that the offload needs.
namespace fluence::geant4 {

/// The private state of this thread's managers. Geant4 lets a G4VTrackingManager take tracks, but
/// not number their secondaries, store their trajectories, or show them to user actions that ask
/// the managers for the current track.
struct ManagerState {
  static ManagerState of_this_thread();

  // Of G4EventManager.
  int& last_track_id;
  G4TrajectoryContainer*& trajectories;
  bool const& is_aborted;

  int const& more_waiting_stacks;  ///< of G4StackManager
  G4Track*& tracked;               ///< of G4TrackingManager

  // Of G4SteppingManager.
  G4Track*& stepped;
  G4VPhysicalVolume*& volume;
  G4StepStatus& status;
  int& at_rest_secondaries;
  int& along_step_secondaries;
  int& post_step_secondaries;
};

/// Whether G4StackManager::SetDefaultClassification has been called for a particle on this thread.
bool has_default_classifications();

/// Whether an electromagnetic process has forced interactions or biased secondaries.
bool has_biasing_manager(G4VProcess const& process);

/// The conversion to muons that it includes, or null.
G4VProcess* muon_pair_process(G4GammaGeneralProcess const& process);

/// Makes its GetStatus say that it has just detected a photon.
void set_detection_status(G4OpBoundaryProcess& process);

G4VPhysicalVolume* world_of(G4ParallelWorldProcess const& process);

}  // namespace fluence::geant4
