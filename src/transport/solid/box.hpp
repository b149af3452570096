#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A cuboid at the origin.
struct Box {
  Vec3 half_size;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    return max(max(std::fabs(p.x) - half_size.x, std::fabs(p.y) - half_size.y),
               std::fabs(p.z) - half_size.z);
  }

  FLUENCE_FUNCTION Passage<0> passage(Ray const& ray) const {
    auto const& [p, d] = ray;
    return {within_slab(p.x, d.x, half_size.x) & within_slab(p.y, d.y, half_size.y) &
                within_slab(p.z, d.z, half_size.z),
            {}};
  }
};

}  // namespace fluence::transport
