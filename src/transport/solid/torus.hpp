#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A whole, solid ring about z. Hollow ones and sections are Booleans of it.
///
/// Along a ray, the squared distance from the ring's centre line is concave within one chord around
/// the z axis, and convex before and after. Newton's method cannot step over a root of a convex
/// function, so taking those three pieces in turn finds the first root, however the ray grazes.
struct Torus {
  double sweep = 0;   ///< the radius of the centre line
  double radius = 0;  ///< of the cross-section; less than `sweep`

  FLUENCE_FUNCTION double height(Vec3 p) const {
    return std::sqrt(square(std::sqrt(square(p.x) + square(p.y)) - sweep) + square(p.z)) - radius;
  }

  FLUENCE_FUNCTION double run(Ray const& ray) const {
    auto const& [p, d] = ray;
    double const padded = 1.01 * radius;
    Chord const bounds = within_slab(p.z, d.z, padded) & within_cone(ray, sweep + padded, 0);
    if (!bounds.lies_ahead()) return infinity;

    // The middle piece may be widened as long as it stays in the ring's hole, where no root is.
    double const inflection = std::cbrt(sweep * square(p.x * d.y - p.y * d.x));
    double const hole = max(sweep - padded, (sweep - radius) / 2);
    Chord const middle = within_cone(ray, max(inflection, hole), 0);

    double start = max(bounds.enter, 0.0);
    bool const inside = excess(ray, start).value <= 0;
    for (int piece = 0; piece < 3; ++piece) {
      double const end =
          piece == 2 ? bounds.exit : min(piece == 0 ? middle.enter : middle.exit, bounds.exit);
      if (end <= start) continue;
      double const sign = piece == 1 ? -1 : 1;  // makes the function convex
      double root = infinity;
      if (inside == (piece == 1)) {
        root = descend(ray, sign, start, end);
      } else if ((excess(ray, end).value <= 0) != inside) {
        root = descend(ray, sign, end, start);
        if (root == infinity) root = start;  // the ray only touches, and rounding hid that
      }
      if (root < infinity) return inside ? -root : root;
      start = end;
    }
    return infinity;
  }

 private:
  struct Sample {
    double value;
    double slope;
  };

  /// The squared distance from the centre line, less the squared radius.
  FLUENCE_FUNCTION Sample excess(Ray const& ray, double distance) const {
    Vec3 const p = ray.at(distance);
    Vec3 const d = ray.direction;
    double const r = std::sqrt(square(p.x) + square(p.y));
    double const outward = r > 0 ? (p.x * d.x + p.y * d.y) / r : 0;
    return {square(r - sweep) + square(p.z) - square(radius),
            2 * ((r - sweep) * outward + p.z * d.z)};
  }

  /// Where `sign * excess` first falls to zero, going either way along the ray; or infinity.
  FLUENCE_FUNCTION double descend(Ray const& ray, double sign, double from, double to) const {
    double const way = to > from ? 1 : -1;
    // Even at a fourfold root each step takes a quarter of what is left.
    for (int steps = 0; steps < 150; ++steps) {
      Sample const here = excess(ray, from);
      if (sign * here.value <= 0) break;
      if (sign * way * here.slope >= 0) return infinity;
      double const step = std::fabs(here.value / here.slope);
      if (step >= way * (to - from)) return sign * excess(ray, to).value <= 0 ? to : infinity;
      from += way * step;
      if (step < 1e-12 + 1e-15 * from) break;
    }
    return from;
  }
};

}  // namespace fluence::transport
