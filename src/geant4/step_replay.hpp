#pragma once

#include "geant4/host_tracker.hpp"
#include "geant4/parallel_worlds.hpp"
#include "geant4/step_writer.hpp"

namespace fluence::geant4 {

/// Shows the recorded steps of one track at a time to the application, with the processes that only
/// Geant4 has. It says when the rest of the record no longer holds.
class StepReplay {
 public:
  using Record = transport::offload::Record;

  enum class Outcome {
    as_recorded,
    reacted,  ///< Geant4 has done one of ParticleProcesses::reactions
    changed,  ///< by the application's code or processes
  };

  /// Both must outlive it.
  StepReplay(RunPlan const& plan, HostTracker& tracker)
      : plan_(plan), tracker_(tracker), writer_(plan, tracker.step()) {}

  StepWriter& writer() { return writer_; }

  /// Whether a track is alive, and as the device had it at its birth.
  static bool is_as_born(G4Track const& track, Record const& birth);

  void start(OffloadedTrack const& offloaded, Record const& birth);

  /// Begins a track that comes back without a log, and does any reaction.
  void resume(OffloadedTrack& offloaded, Record const& end);

  /// The first half of a step. If that is `as_recorded`, the caller adds the step's secondaries and
  /// calls `complete`. `record` is not used after this.
  Outcome advance(Record const& record);
  Outcome complete();

  /// Ends the track, but for HostTracker::release.
  void end();

  /// What the track would have had, if it had not just been changed.
  double recorded_energy() const;

 private:
  /// The one of Geant4's own processes that would act first, and after what length.
  struct Proposal {
    G4VProcess* process = nullptr;
    double length = DBL_MAX;
  };

  Outcome advance_in_pieces(Record const& record);
  Proposal ask_processes();
  void react();
  Outcome show();

  RunPlan const& plan_;
  HostTracker& tracker_;
  StepWriter writer_;
  ParallelWorlds parallel_worlds_;

  G4Track* track_ = nullptr;
  transport::offload::Point point_;  ///< where the record has the track
  bool reacts_ = false;
  double advance_ = 0;               ///< along the chord, in this piece of a step
  std::vector<G4VProcess*> forced_;  ///< that act at the end of every step
};

}  // namespace fluence::geant4
