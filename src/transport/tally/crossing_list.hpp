#pragma once

#include "core/span.hpp"
#include "transport/physics/particle.hpp"

namespace fluence::transport {

/// A particle that has just crossed the surface of a phase-space tally.
struct CrossingRecord {
  std::uint64_t event = 0;
  Vec3 position;
  Vec3 direction;
  double energy = 0;
  double time = 0;
  double weight = 1;        ///< of its track and its event together, in EventList::weight_unit
  std::uint32_t tally = 0;  ///< among the phase-space tallies
  std::uint32_t species = 0;
};

/// What kernels have recorded since the host last emptied it.
struct CrossingList {
  Span<CrossingRecord> records;
  std::uint32_t* count = nullptr;  ///< if it passes the size of `records`, the run fails
};

}  // namespace fluence::transport
