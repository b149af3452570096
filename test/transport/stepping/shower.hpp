#pragma once

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "support/device.hpp"
#include "transport/simulation.hpp"

namespace fluence::test {

using namespace transport;

/// Particles along x from just before the face of a stack.
inline Problem beam_into(Detector detector, Species species, double energy,
                         std::uint64_t primaries) {
  Problem problem;
  problem.detector = std::move(detector);
  problem.sources.beams = {{{{1, 0, 0}, energy, species}, {-1, 0, 0}}};
  problem.primaries = primaries;
  problem.stepping.track_slots = 4096;
  return problem;
}

/// Also checks the energy balance.
inline Results simulate(Problem const& problem) {
  use_device();
  exec::Profile profile;
  Model const model(problem);
  Results results = Simulation(parallel::World::alone(), model, profile).run();
  CHECK(results.counters.primaries == problem.primary_range().size());
  CHECK_THAT(results.balance().relative_error(), WithinAbs(0, 1e-9));
  CHECK_NOTHROW(results.verify());
  return results;
}

}  // namespace fluence::test
