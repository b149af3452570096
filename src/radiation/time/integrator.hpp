#pragma once

#include "radiation/time/step_controller.hpp"
#include "radiation/time/step_error.hpp"
#include "radiation/time/stepper.hpp"

namespace fluence::radiation {

/// Has a Stepper take the steps that the controller chooses, and repeats those that fail or err too
/// much. All ranks make the calls together.
class TimeIntegrator {
 public:
  /// Rows end exactly on each of `snapshots`.
  TimeIntegrator(parallel::World const& world, Model const& model, Stepper& stepper,
                 std::vector<double> const& snapshots);

  /// Takes the controller's next step, or else leaves the controller with a shorter one. Throws
  /// parallel::SharedFailure once a step has failed to converge too often.
  std::optional<StepRecord> try_step(std::function<void()> const& pause);

  StepController controller;
  std::optional<ErrorEstimator> estimator;  ///< none with "euler" steps
  std::uint64_t rejections = 0;             ///< of steps that erred too much
  std::uint64_t retries = 0;                ///< of steps that did not converge
  int failures = 0;                         ///< of the attempts at the next step

 private:
  void expect_next_step();
  void retry(Stepper::Attempt const& failed);

  parallel::World const& world_;
  Problem const& problem_;
  Stepper& stepper_;
};

/// What went wrong in a solve that did not converge, as the end of a sentence, and what to do.
std::string describe_failure(Stepper::Attempt const& attempt, Convergence const& settings);
char const* remedy_for(Stepper::Attempt const& failed);

}  // namespace fluence::radiation
