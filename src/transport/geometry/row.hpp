#pragma once

#include <cstdint>

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// Replicas along a straight axis: equal slices of a mother between parallel planes, each filled by
/// a copy of its only daughter. Only one copy is stored, and arithmetic finds which contains a
/// point.
struct Row {
  Vec3 axis;         ///< normal to the planes, and of unit length
  double start = 0;  ///< of the first slice, along the axis
  double width = 0;
  std::uint32_t count = 0;  ///< under 2^31

  /// The translation from the first copy to another.
  FLUENCE_FUNCTION Vec3 offset(std::uint32_t copy) const { return (copy * width) * axis; }

  /// The number from 1 of the copy that holds a point, or 0.
  FLUENCE_FUNCTION std::uint32_t level_at(Vec3 point) const {
    if (height(point) > 0) return 0;
    return 1 + clamp<double>((dot(axis, point) - start) / width, 0, count - 1);
  }

  /// `height` and `distance_in` treat all the slices together as one slab.
  FLUENCE_FUNCTION double height(Vec3 point) const {
    return std::fabs(from_middle(point)) - half_length();
  }

  FLUENCE_FUNCTION double distance_in(Ray const& ray) const {
    Chord const chord =
        within_slab(from_middle(ray.origin), dot(axis, ray.direction), half_length());
    return Passage<0>{chord, {}}.distance_in();
  }

 private:
  FLUENCE_FUNCTION double half_length() const { return 0.5 * count * width; }
  FLUENCE_FUNCTION double from_middle(Vec3 point) const {
    return dot(axis, point) - (start + half_length());
  }
};

}  // namespace fluence::transport
