#pragma once

#include "transport/solid/wedge.hpp"

namespace fluence::transport {

/// A section of a cone or a tube along z, which may be hollow and limited in azimuth.
struct Cone {
  struct Wall {
    double radius = 0;  ///< at z = 0
    double slope = 0;   ///< dr/dz
    double cosine = 1;  ///< of its angle to the axis

    FLUENCE_FUNCTION double height(double r, double z) const {
      return (r - radius - slope * z) * cosine;
    }
  };

  double half_z = 0;
  Wall inner;  ///< its radius is zero if there is none
  Wall outer;
  Wedge wedge;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    double const r = std::sqrt(square(p.x) + square(p.y));
    double const filled = max(max(std::fabs(p.z) - half_z, outer.height(r, p.z)), wedge.height(p));
    return inner.radius > 0 ? max(filled, -inner.height(r, p.z)) : filled;
  }

  FLUENCE_FUNCTION Passage<2> passage(Ray const& ray) const {
    Chord const hull = within_slab(ray.origin.z, ray.direction.z, half_z) &
                       within_cone(ray, outer.radius, outer.slope) & wedge.hull(ray);
    Chord const bore =
        inner.radius > 0 ? within_cone(ray, inner.radius, inner.slope) : Chord::none();
    return {hull, {bore, wedge.hole(ray)}};
  }
};

}  // namespace fluence::transport
