#pragma once

#include <string>
#include <vector>

#include "transport/geometry/geometry.hpp"
#include "transport/optical/optics.hpp"
#include "transport/physics/physics.hpp"
#include "transport/problem.hpp"

namespace fluence::transport {

/// The physics list and the cuts of each volume: those that the input states, and else the cheapest
/// that are right for the problem. docs/physics.md has the rules.
struct PhysicsChoice {
  PhysicsOptions most;                  ///< that any volume has
  std::vector<MediumSettings> volumes;  ///< by Detector::volumes
  /// By volume: the longest charged step, where steps may cross the faces of tallies' bins; and
  /// infinity where they end on them. It is empty without bins. See BinSurfaces.
  std::vector<float> steps_across_bins;
  std::string reason;  ///< in words, for the user
};

PhysicsChoice choose_physics(Problem const& problem, Geometry const& geometry,
                             Optics const& optics = {});

/// Below this energy of the primaries, a result depends on single tracks and atoms.
inline constexpr double shower_energy = 100 * units::mev;

/// The energy of the softest source: a beam's mean, or the greatest in the first event of the
/// files. No later event may count, since a run that is longer must have the same physics.
double primary_energy(Sources const& sources);

}  // namespace fluence::transport
