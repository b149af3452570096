#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"
#include "exec/hints.hpp"

/// A simple solid is a convex hull minus a few convex holes, and a line meets a convex set in one
/// interval, its chord. Distances to solids are then interval arithmetic on chords, with no
/// tolerances.
namespace fluence::transport {

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< of unit length

  FLUENCE_FUNCTION Vec3 at(double distance) const {
    return multiply_add(distance, direction, origin);
  }
};

/// How far a point is pushed past a surface: 0.01 nm, and more far from the origin, where doubles
/// are coarser.
FLUENCE_FUNCTION double push_at(Vec3 p) {
  return 1e-9 + 1e-14 * (std::fabs(p.x) + std::fabs(p.y) + std::fabs(p.z));
}

/// The signed distances along a ray between which it is inside a convex set.
struct Chord {
  double enter = -infinity;
  double exit = infinity;

  FLUENCE_FUNCTION static Chord none() { return {infinity, -infinity}; }
  FLUENCE_FUNCTION bool lies_ahead() const { return exit > max(enter, 0.0); }
};

/// The chord of the intersection of two sets.
FLUENCE_FUNCTION Chord operator&(Chord a, Chord b) {
  return {max(a.enter, b.enter), min(a.exit, b.exit)};
}

/// Whether a rate is so small that it never takes a ray anywhere. Other ones can be divided by.
FLUENCE_FUNCTION bool is_negligible(double rate) { return std::fabs(rate) < 1e-300; }

/// Where `height + slope * t` is not positive: the chord of a half-space.
FLUENCE_FUNCTION Chord below_plane(double height, double slope) {
  if (is_negligible(slope)) return height <= 0 ? Chord{} : Chord::none();
  double const t = exec::quotient(-height, slope);
  return slope > 0 ? Chord{-infinity, t} : Chord{t, infinity};
}

/// Where `|position + slope * t|` is at most `half_width`.
FLUENCE_FUNCTION Chord within_slab(double position, double slope, double half_width) {
  if (is_negligible(slope)) return std::fabs(position) <= half_width ? Chord{} : Chord::none();
  double const inverse = exec::quotient(1, slope);
  double const far_face = std::copysign(half_width, slope);
  return {(-far_face - position) * inverse, (far_face - position) * inverse};
}

/// Where `a t^2 + 2 b t + c` is not positive, given `discriminant = b^2 - a c`. When `a` is
/// negative there are two such intervals, one in each nappe of a cone; `later` picks between them.
FLUENCE_FUNCTION Chord within_quadric(double a, double b, double c, double discriminant,
                                      bool later = false) {
  if (is_negligible(a)) return below_plane(c, 2 * b);
  if (a > 0 && discriminant <= 0) return Chord::none();
  double const q = -(b + std::copysign(std::sqrt(max(discriminant, 0.0)), b));
  double const one = exec::quotient(q, a);
  double const other = discriminant > 0 ? exec::quotient(c, q) : one;
  if (a > 0) return {min(one, other), max(one, other)};
  return later ? Chord{max(one, other), infinity} : Chord{-infinity, min(one, other)};
}

/// The chord of a ball at the origin.
FLUENCE_FUNCTION Chord within_ball(Ray const& ray, double radius) {
  Vec3 const moment = cross(ray.origin, ray.direction);
  return within_quadric(1, dot(ray.origin, ray.direction),
                        dot(ray.origin, ray.origin) - square(radius),
                        square(radius) - dot(moment, moment));
}

/// The chord of the cone or cylinder where the distance from the z axis is at most
/// `radius + slope * z`.
FLUENCE_FUNCTION Chord within_cone(Ray const& ray, double radius, double slope) {
  auto const& [p, d] = ray;
  double const r = radius + slope * p.z;
  double const growth = slope * d.z;
  // Written as cross products, the discriminant stays accurate for a small solid far away.
  double const discriminant = square(r * d.x - growth * p.x) + square(r * d.y - growth * p.y) -
                              square(p.x * d.y - p.y * d.x);
  Chord const chord =
      within_quadric(square(d.x) + square(d.y) - square(growth), p.x * d.x + p.y * d.y - r * growth,
                     square(p.x) + square(p.y) - square(r), discriminant, growth > 0);
  return slope == 0 ? chord : chord & below_plane(-r, -growth);
}

/// The chords of a ray through a solid's convex hull and each of its holes.
template <int Holes>
struct Passage {
  Chord hull;
  Chord holes[max(Holes, 1)];

  /// How far a ray that starts outside goes before it is inside; infinite if it misses.
  FLUENCE_FUNCTION double distance_in() const {
    double distance = max(hull.enter, 0.0);
    for (int pass = 0; pass < Holes; ++pass) {  // leaving one hole may lead into another
      for (Chord const& hole : holes) {
        if (hole.enter <= distance && distance < hole.exit) distance = hole.exit;
      }
    }
    return distance < hull.exit ? distance : infinity;
  }

  /// How far a ray that starts inside goes before it is outside.
  FLUENCE_FUNCTION double distance_out() const {
    double distance = hull.exit;
    if constexpr (Holes > 0) {
      for (Chord const& hole : holes) {
        if (hole.lies_ahead()) distance = min(distance, hole.enter);
      }
    }
    return max(distance, 0.0);
  }

  /// The distance along the ray to the surface, negated if it starts inside (see kinds.hpp).
  FLUENCE_FUNCTION double run() const {
    double const distance = distance_in();
    return distance > 0 ? distance : -distance_out();
  }
};

}  // namespace fluence::transport
