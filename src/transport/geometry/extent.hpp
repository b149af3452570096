#pragma once

#include "transport/geometry/chord.hpp"

namespace fluence::transport {

/// An axis-aligned box.
struct Extent {
  Vec3 low;
  Vec3 high;

  static Extent none() {
    return {{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};
  }

  void include(Vec3 p) {
    low = {min(low.x, p.x), min(low.y, p.y), min(low.z, p.z)};
    high = {max(high.x, p.x), max(high.y, p.y), max(high.z, p.z)};
  }

  /// As for a solid: negative inside, and outside no more than the distance to it.
  FLUENCE_FUNCTION double height(Vec3 p) const {
    return max(max(max(low.x - p.x, p.x - high.x), max(low.y - p.y, p.y - high.y)),
               max(low.z - p.z, p.z - high.z));
  }

  FLUENCE_FUNCTION bool contains(Vec3 p) const {
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y && low.z <= p.z &&
           p.z <= high.z;
  }

  /// The chord of a ray, given the reciprocals of its direction, which must be finite.
  FLUENCE_FUNCTION Chord chord(Vec3 origin, Vec3 inverse) const {
    return between(low.x - origin.x, high.x - origin.x, inverse.x) &
           between(low.y - origin.y, high.y - origin.y, inverse.y) &
           between(low.z - origin.z, high.z - origin.z, inverse.z);
  }

 private:
  FLUENCE_FUNCTION static Chord between(double to_low, double to_high, double inverse) {
    return inverse > 0 ? Chord{to_low * inverse, to_high * inverse}
                       : Chord{to_high * inverse, to_low * inverse};
  }
};

}  // namespace fluence::transport
