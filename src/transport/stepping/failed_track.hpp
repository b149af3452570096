#pragma once

#include <vector>

#include "transport/physics/particle.hpp"

namespace fluence::transport {

/// A track that navigation failed: where it stuck, or where it last was before it was lost.
struct FailedTrack {
  Particle particle;
  Vec3 position;
  std::uint64_t primary = 0;
  std::uint64_t id = 0;
  std::uint32_t volume = 0;
  bool lost = false;
};

/// Keeps a few, from the first primaries, so that the order in which they failed does not matter.
void keep_first(std::vector<FailedTrack>& failures);

}  // namespace fluence::transport
