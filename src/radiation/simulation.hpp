#pragma once

#include <chrono>

#include "core/progress.hpp"
#include "io/checkpointer.hpp"
#include "radiation/coverage/coverage.hpp"
#include "radiation/diagnostics/recorder.hpp"
#include "radiation/memory_plan.hpp"
#include "radiation/time/integrator.hpp"

namespace fluence::radiation {

/// A run from the first time to the last, or a steady solve.
class Simulation {
 public:
  /// Allocates all that the run needs, without talking to other ranks.
  Simulation(parallel::World const& world, Model const& model, MemoryPlan const& plan,
             exec::Profile& profile);

  /// Takes up a checkpoint of this problem, whatever the ranks and the plan that wrote it. Its end
  /// may have been earlier. Throws InputError if it has passed other snapshots.
  void restore(io::CheckpointReader const& checkpoint);

  /// Has `run` write a checkpoint before the first step that depends on the end, which is as a rule
  /// the last. A run to any later end can go on from there as if it had never stopped.
  void save_for_extension() { saves_for_extension_ = true; }

  /// The share of a time-dependent run that is done.
  double fraction_done() const {
    return integrator_ ? controller().now() / model_.problem.time->end : 0;
  }
  std::size_t steps_done() const { return results_.steps; }
  int sweeps_of_attempt() const { return stepper_.sweeps_of_attempt(); }

  /// Every rank calls this, once. Throws parallel::SharedFailure if a step does not converge.
  Results run(Progress* progress, io::Checkpointer& checkpointer);

  /// The gap in the groups or tables, if that is why `run` has thrown. All ranks have the same.
  std::optional<Shortfall> const& shortfall() const { return shortfall_; }

 private:
  using Pause = std::function<void()>;

  StepController const& controller() const { return integrator_->controller; }
  bool controls_error() const { return integrator_ && integrator_->estimator; }
  void declare_phases() const;
  void print_notes() const;
  void save(io::CheckpointWriter& checkpoint);
  void check_snapshots(io::CheckpointReader const& checkpoint, double now) const;
  void solve_steady(Pause const& pause);
  void run_in_time(Progress* progress, Pause const& pause);
  void try_step(Pause const& pause);
  void record(StepRecord step);
  void add_coverage(double step);
  std::optional<InputError> find_gap();
  Fields take_snapshot(double time);
  void survey_mesh();
  std::vector<RankRecord> gather_ranks() const;
  double step_seconds() const;

  parallel::World const& world_;
  Model const& model_;
  MemoryPlan plan_;
  exec::Profile& profile_;
  Stepper stepper_;
  Coverage coverage_;
  Recorder recorder_;
  std::vector<double> heating_;               ///< of each zone in the last step, if that is wanted
  std::optional<TimeIntegrator> integrator_;  ///< none in a steady solve
  StepRecord row_;                            ///< the steps since the last row of the history
  Results results_;                           ///< so far
  std::optional<Shortfall> shortfall_;
  bool is_restored_ = false;
  bool stops_at_gaps_ = true;  ///< unless the run began in a release that did not
  bool has_warned_of_gap_ = false;
  bool saves_for_extension_ = false;
  double earlier_seconds_ = 0;  ///< that this step took before a restart
  std::chrono::steady_clock::time_point step_began_;
};

}  // namespace fluence::radiation
