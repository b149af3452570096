#pragma once

#include <G4Step.hh>

#include "geant4/processes.hpp"
#include "geant4/touchable_cache.hpp"

namespace fluence::geant4 {

/// Writes the device's records into a G4Step and its G4Track, as G4SteppingManager would have.
class StepWriter {
 public:
  using Record = transport::offload::Record;

  /// Both must outlive it.
  StepWriter(RunPlan const& plan, G4Step& step)
      : touchables_(plan.world, plan.volumes,
                    [&plan](transport::Path path) { return plan.offload->service.levels(path); }),
        listed_(listed_processes(plan.has_muons)),
        step_(step) {}

  /// A track that has not started, without its ids and weight.
  std::unique_ptr<G4Track> make_track(Record const& birth);

  /// Of the frame of a placed volume.
  Vec3 origin_of(transport::Path path);

  /// Initialises the step, for a track in the volume at `path`.
  void start(G4Track& track, transport::Path path);

  /// Moves the track to an `entry` or `end`, past steps that nobody sees.
  void skip_to(Record const& state);

  /// Makes the post-step point the pre-step point of a new step.
  void begin_step();

  /// Ends that step as recorded.
  void end_step(Record const& record);

  /// Or ends it at a point inside the volume.
  void end_step(transport::offload::Point const& point, double deposit, double length,
                G4StepStatus status, G4VProcess const* process);

  /// Has a process of Geant4 act at the end of the step.
  void invoke(G4VProcess& process);

  /// Of the pre-step point.
  Cell const& cell() const { return *cell_; }
  ParticleProcesses const& processes() const { return *processes_; }

 private:
  void move_to(transport::offload::Point const& point);
  void set_cause(Record const& record);
  void set_volume(Record const& record);
  void set_volume(Cell const& cell);

  TouchableCache touchables_;
  ListedProcesses listed_;
  G4Step& step_;
  G4StepPoint& pre_ = *step_.GetPreStepPoint();
  G4StepPoint& post_ = *step_.GetPostStepPoint();

  // Of the current track.
  G4Track* track_ = nullptr;
  ParticleProcesses const* processes_ = nullptr;
  Cell const* cell_ = nullptr;
  Cell const* next_cell_ = nullptr;  ///< of the post-step point
  int earlier_steps_ = 0;            ///< before it was offloaded
  double earlier_length_ = 0;
};

}  // namespace fluence::geant4
