#pragma once

#include "transport/solid/packed.hpp"
#include "transport/solid/trapezoid.hpp"

namespace fluence::transport {

/// A convex polyhedron, as the intersection of a few half-spaces.
struct Convex {
  using Face = Trapezoid::Side;

  /// With more, a Tessellation's BVH is quicker than trying every plane.
  static constexpr std::size_t most_faces = 32;
  static constexpr std::size_t most_triangles = 256;

  Trailing<Face> faces;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    double highest = -infinity;
    for (Face const& face : faces.span()) highest = max(highest, face.height(p));
    return highest;
  }

  FLUENCE_FUNCTION Passage<0> passage(Ray const& ray) const {
    Chord hull;
    for (Face const& face : faces.span()) {
      hull = hull & below_plane(face.height(ray.origin), dot(face.normal, ray.direction));
    }
    return {hull, {}};
  }
};

}  // namespace fluence::transport
