#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A convex solid with two ends normal to z and four plane sides: GDML's trd, trap and para.
struct Trapezoid {
  struct Side {
    Vec3 normal;  ///< outward, of unit length
    double offset = 0;

    FLUENCE_FUNCTION double height(Vec3 p) const { return dot(normal, p) - offset; }
  };

  double half_z = 0;
  Side sides[4];

  FLUENCE_FUNCTION double height(Vec3 p) const {
    double highest = std::fabs(p.z) - half_z;
    for (Side const& side : sides) highest = max(highest, side.height(p));
    return highest;
  }

  FLUENCE_FUNCTION Passage<0> passage(Ray const& ray) const {
    Chord hull = within_slab(ray.origin.z, ray.direction.z, half_z);
    for (Side const& side : sides) {
      hull = hull & below_plane(side.height(ray.origin), dot(side.normal, ray.direction));
    }
    return {hull, {}};
  }
};

}  // namespace fluence::transport
