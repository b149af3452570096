#pragma once

#include "transport/physics/particle.hpp"
#include "transport/physics/random.hpp"

namespace fluence::transport {

/// Primaries are numbered from 0 across all ranks, and there are fewer than this.
inline constexpr std::uint64_t primary_limit = std::uint64_t{1} << 40;

/// Identical particles from one point, in one direction or in all.
struct Source {
  Particle particle;
  Vec3 position;
  bool isotropic = false;

  /// Depends on nothing but the seed and the index, so a tally can ask again.
  FLUENCE_FUNCTION Vec3 direction_of(std::uint64_t primary, std::uint64_t seed) const {
    if (!isotropic) return particle.direction;
    Rng rng({.seed = seed, .primary = primary, .track = ~std::uint64_t{0}});
    return sample_isotropic(rng);
  }
};

}  // namespace fluence::transport
