#pragma once

#include "radiation/scaling/simulated_ranks.hpp"
#include "radiation/scaling/step_profile.hpp"

namespace fluence::radiation {

/// The factor by which the multigrid's aggregation cuts the nodes of this mesh, from level to
/// level.
double coarsening_factor(Mesh const& mesh, Share const& share);

/// The messages and reductions of a step outside its sweeps, most of which are the multigrid's.
struct SimulatedAcceleration {
  double seconds = 0;  ///< for which all ranks wait
  int levels = 0;      ///< that exchange messages
};

SimulatedAcceleration simulate_acceleration(Problem const& problem, SimulatedRanks const& ranks,
                                            StepProfile const& profile, double coarsening);

}  // namespace fluence::radiation
