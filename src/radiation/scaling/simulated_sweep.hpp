#pragma once

#include "radiation/scaling/simulated_ranks.hpp"
#include "radiation/sweep/schedule/levels.hpp"

namespace fluence::radiation {

/// A sweep on many ranks, by the clocks of their own schedulers.
struct SimulatedSweep {
  double seconds = 0;  ///< until the last rank ends

  // The most that any rank has.
  std::size_t stages = 0;
  std::size_t messages = 0;  ///< that it receives
};

/// The dependencies of a whole mesh, which are the same on any number of ranks.
struct SweepDependencies {
  explicit SweepDependencies(Problem const& problem)
      : graph(problem.mesh, problem.share),
        pairs(find_levels(graph, problem.quadrature, parallel::World::alone())) {}

  ZoneGraph graph;
  std::vector<Levels> pairs;
};

/// Builds every rank's task graph and orders it as a run would, with all angles and groups in one
/// batch. On a refined mesh, a task stands for several levels.
SimulatedSweep simulate_sweep(Problem const& problem, SweepDependencies const& mesh,
                              SimulatedRanks const& ranks, Machine const& machine);

}  // namespace fluence::radiation
