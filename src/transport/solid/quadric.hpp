#pragma once

#include "transport/solid/chord.hpp"
#include "transport/solid/clearance.hpp"

namespace fluence::transport {

/// Where `radial (x^2 + y^2) + z (with_z . p) + linear . p + constant` is not positive.
class Quadric {
 public:
  /// All of space.
  Quadric() = default;

  Quadric(double radial, Vec3 with_z, Vec3 linear, double constant)
      : radial_(radial), with_z_(with_z), linear_(linear), constant_(constant) {
    double const mean = (radial + with_z.z) / 2;
    double const spread = norm({with_z.x, with_z.y, with_z.z - radial}) / 2;
    rise_ = max(mean + spread, 0.0);
    fall_ = max(spread - mean, 0.0);
  }

  Quadric complement() const { return {-radial_, -with_z_, -linear_, -constant_}; }

  /// Tends to the exact distance near the surface.
  FLUENCE_FUNCTION double height(Vec3 p) const {
    double const here = value(p);
    return clearance(here, norm(gradient(p)), here > 0 ? fall_ : rise_);
  }

  /// A line is inside the quadric either along one chord, by which `hull` is trimmed, or everywhere
  /// but along one, which is returned as a hole. The line passes through `ray.origin` at the
  /// distance `shift`.
  FLUENCE_FUNCTION Chord cut(Chord& hull, Ray const& ray, double shift) const {
    double const second = quadratic(ray.direction);
    double const sign = second < 0 ? -1 : 1;
    double const a = sign * second;
    double const b = sign * dot(gradient(ray.origin), ray.direction) / 2;
    double const c = sign * value(ray.origin);
    Chord const roots = within_quadric(a, b, c, square(b) - a * c);
    Chord const chord{roots.enter + shift, roots.exit + shift};
    if (second < 0) return chord;
    hull = hull & chord;
    return Chord::none();
  }

 private:
  FLUENCE_FUNCTION double quadratic(Vec3 v) const {
    return radial_ * (square(v.x) + square(v.y)) + v.z * dot(with_z_, v);
  }

  FLUENCE_FUNCTION double value(Vec3 p) const { return quadratic(p) + dot(linear_, p) + constant_; }

  FLUENCE_FUNCTION Vec3 gradient(Vec3 p) const {
    return Vec3{2 * radial_ * p.x, 2 * radial_ * p.y, dot(with_z_, p)} + p.z * with_z_ + linear_;
  }

  double radial_ = 0;
  Vec3 with_z_;
  Vec3 linear_;
  double constant_ = -1;
  double rise_ = 0;  ///< the quadratic part lies between `-fall_ p^2` and `rise_ p^2`
  double fall_ = 0;
};

/// What lies between two planes normal to z, and within each of a few quadrics: the two walls of a
/// paraboloid or a hype, the four sides of an arb8, or up to half a turn of a twistedtubs.
template <int Faces>
struct QuadricSlab {
  double middle_z = 0;
  double half_z = 0;
  Quadric faces[Faces];

  FLUENCE_FUNCTION double height(Vec3 p) const {
    double highest = std::fabs(p.z - middle_z) - half_z;
    for (Quadric const& face : faces) highest = max(highest, face.height(p));
    return highest;
  }

  FLUENCE_FUNCTION Passage<Faces> passage(Ray const& ray) const {
    Passage<Faces> passage{within_slab(ray.origin.z - middle_z, ray.direction.z, half_z), {}};
    // Seen from far away, the terms of a discriminant would cancel.
    double const shift = -dot(ray.origin - Vec3{0, 0, middle_z}, ray.direction);
    Ray const nearby{ray.at(shift), ray.direction};
    FLUENCE_UNROLL
    for (int i = 0; i < Faces; ++i) passage.holes[i] = faces[i].cut(passage.hull, nearby, shift);
    return passage;
  }
};

}  // namespace fluence::transport
