#pragma once

#include "transport/solid/extent.hpp"

namespace fluence::transport {

FLUENCE_FUNCTION double distance_to_segment_squared(Vec3 p, Vec3 from, Vec3 to) {
  Vec3 const along = to - from;
  double const fraction = clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0);
  Vec3 const gap = p - from - fraction * along;
  return dot(gap, gap);
}

struct Triangle {
  Vec3 a, b, c;

  /// A normal, whose length is twice the area.
  FLUENCE_FUNCTION Vec3 area() const { return cross(b - a, c - a); }

  /// Whether it is so thin that its normal is mostly rounding.
  FLUENCE_FUNCTION bool is_sliver() const {
    return dot(area(), area()) <= square(1e-12 * (dot(b - a, b - a) + dot(c - a, c - a)));
  }

  /// Its corners must differ.
  FLUENCE_FUNCTION double distance_squared(Vec3 p) const {
    Vec3 const normal = area();
    auto const within = [&](Vec3 from, Vec3 to) {
      return dot(cross(to - from, p - from), normal) > 0;
    };
    if (within(a, b) && within(b, c) && within(c, a) && !is_sliver()) {
      return square(dot(p - a, normal)) / dot(normal, normal);
    }
    return min(min(distance_to_segment_squared(p, a, b), distance_to_segment_squared(p, b, c)),
               distance_to_segment_squared(p, c, a));
  }

  Extent extent() const {
    Extent box{a, a};
    box.include(b);
    box.include(c);
    return box;
  }
};

}  // namespace fluence::transport
