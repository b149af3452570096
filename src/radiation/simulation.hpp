#pragma once

#include <chrono>

#include "core/progress.hpp"
#include "radiation/stepper.hpp"

namespace fluence::radiation {

/// A run from the first time to the last, or a steady solve.
class Simulation {
 public:
  /// Allocates all that the run needs, without talking to other ranks.
  Simulation(parallel::World const& world, Model const& model, MemoryPlan const& plan,
             exec::Profile& profile);

  /// Every rank calls this. Throws parallel::SharedFailure if a step does not converge.
  Results run(Progress* progress);

 private:
  void run_in_time(Results& results, Progress* progress);
  void record(StepRecord step, Results& results);
  std::string describe_failure(Stepper::Attempt const& attempt) const;
  double largest_change(std::vector<ZoneMeans> const& after) const;
  std::vector<double> gather_zones(std::vector<double> const& values, std::size_t width) const;
  Fields gather_fields(double time) const;
  std::vector<RankRecord> gather_ranks() const;

  parallel::World const& world_;
  Model const& model_;
  MemoryPlan plan_;
  exec::Profile& profile_;
  Stepper stepper_;
  std::chrono::steady_clock::time_point step_began_;
};

}  // namespace fluence::radiation
