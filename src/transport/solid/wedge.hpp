#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A range of azimuth. Up to half a turn it is convex, and trims its solid's hull (see chord.hpp).
/// Beyond that the missing part is convex, and is a hole.
struct Wedge {
  enum class Kind { full_turn, convex, reflex };

  Kind kind = Kind::full_turn;
  double start_x = 0, start_y = 0;  ///< the outward normals of the two faces
  double end_x = 0, end_y = 0;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    if (kind == Kind::full_turn) return -infinity;
    // The planes of the faces run on behind the axis, where the faces themselves are far away.
    double const behind = 0.5 * ((start_y - end_y) * p.x + (end_x - start_x) * p.y);
    double const side = kind == Kind::convex ? 1 : -1;
    double const planes = max(side * start(p), side * end(p));
    return side * (planes > 0 ? max(planes, behind) : planes);
  }

  FLUENCE_FUNCTION Chord hull(Ray const& ray) const {
    return kind == Kind::convex ? between_faces(ray, 1) : Chord{};
  }

  FLUENCE_FUNCTION Chord hole(Ray const& ray) const {
    return kind == Kind::reflex ? between_faces(ray, -1) : Chord::none();
  }

 private:
  FLUENCE_FUNCTION double start(Vec3 v) const { return start_x * v.x + start_y * v.y; }
  FLUENCE_FUNCTION double end(Vec3 v) const { return end_x * v.x + end_y * v.y; }

  FLUENCE_FUNCTION Chord between_faces(Ray const& ray, double side) const {
    return below_plane(side * start(ray.origin), side * start(ray.direction)) &
           below_plane(side * end(ray.origin), side * end(ray.direction));
  }
};

}  // namespace fluence::transport
