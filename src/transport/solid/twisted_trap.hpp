#pragma once

#include "transport/solid/clearance.hpp"
#include "transport/solid/trapezoid.hpp"

namespace fluence::transport {

/// A trapezoid whose cross-section turns steadily along z, about a centre that may drift sideways.
///
/// Along any line, the height above a side has a known slope and a bounded curvature. That gives a
/// distance in which it cannot change sign, and such steps converge quadratically on a root.
struct TwistedTrap {
  Trapezoid straight;  ///< with neither twist nor drift
  double twist = 0;    ///< radians per cm
  Vec3 drift;          ///< of the centre, per cm of z, in x and y
  double radius = 0;   ///< a little more than any corner's distance from the centre

  FLUENCE_FUNCTION double height(Vec3 p) const {
    Frame const frame(*this, p);
    double const off_centre = std::sqrt(square(frame.point.x) + square(frame.point.y));
    double const speed = std::sqrt(1 + dot(drift, drift));
    double const bend = most_bend(twist, max(off_centre, radius), speed);
    Vec3 const upward = frame.velocity({0, 0, 1});
    double highest = max(std::fabs(p.z) - straight.half_z, (off_centre - radius) / speed);
    for (Trapezoid::Side const& side : straight.sides) {
      double const slope = norm({side.normal.x, side.normal.y, dot(side.normal, upward)});
      highest = max(highest, clearance(side.height(frame.point), slope, bend));
    }
    return highest;
  }

  FLUENCE_FUNCTION double run(Ray const& ray) const {
    Ray const upright{without_drift(ray.origin), without_drift(ray.direction)};
    Chord const bounds = within_slab(ray.origin.z, ray.direction.z, straight.half_z) &
                         within_cone(upright, radius, 0);
    if (!bounds.lies_ahead()) return infinity;
    double const speed = std::sqrt(square(upright.direction.x) + square(upright.direction.y));
    double const bend = most_bend(twist * ray.direction.z, radius, speed);

    double distance = max(bounds.enter, 0.0);
    double step = step_at(ray, distance, bend);
    bool const inside = distance == 0 && step <= 0;
    // A ray that hugs a side for longer than this stops short, which is safe.
    for (int steps = 0; steps < 2000 && (step <= 0) == inside; ++steps) {
      distance += std::fabs(step);
      if (distance >= bounds.exit) return inside ? -bounds.exit : infinity;
      if (std::fabs(step) < 1e-12 + 1e-15 * distance) break;
      step = step_at(ray, distance, bend);
    }
    return inside ? -distance : distance;
  }

 private:
  /// A point, in the frame of the untwisted trapezoid.
  struct Frame {
    TwistedTrap const& solid;
    double cosine;
    double sine;
    Vec3 point;

    FLUENCE_FUNCTION Frame(TwistedTrap const& of, Vec3 p)
        : solid(of),
          cosine(std::cos(of.twist * p.z)),
          sine(std::sin(of.twist * p.z)),
          point(turned(p)) {}

    FLUENCE_FUNCTION Vec3 turned(Vec3 v) const {
      Vec3 const u = solid.without_drift(v);
      return {cosine * u.x + sine * u.y, cosine * u.y - sine * u.x, u.z};
    }

    /// The point's velocity in that frame, when it moves along `direction` in the solid's.
    FLUENCE_FUNCTION Vec3 velocity(Vec3 direction) const {
      return turned(direction) + solid.twist * direction.z * Vec3{point.y, -point.x, 0};
    }
  };

  FLUENCE_FUNCTION Vec3 without_drift(Vec3 v) const { return v - v.z * drift; }

  /// Half of the greatest acceleration, centrifugal and Coriolis, in a turning frame.
  FLUENCE_FUNCTION static double most_bend(double rate, double off_centre, double speed) {
    return square(rate) * off_centre / 2 + std::fabs(rate) * speed;
  }

  /// How much further the ray is sure to stay outside a side or, if negative, inside them all.
  FLUENCE_FUNCTION double step_at(Ray const& ray, double distance, double bend) const {
    Frame const frame(*this, ray.at(distance));
    Vec3 const velocity = frame.velocity(ray.direction);
    double step = -infinity;
    for (Trapezoid::Side const& side : straight.sides) {
      double const above = side.height(frame.point);
      double const slope = dot(side.normal, velocity);
      step = max(step, clearance(above, above > 0 ? -slope : slope, bend));
    }
    return step;
  }
};

}  // namespace fluence::transport
