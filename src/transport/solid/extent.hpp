#pragma once

#include "transport/solid/transform.hpp"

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

  void include(Extent const& other) {
    include(other.low);
    include(other.high);
  }

  Vec3 centre() const { return 0.5 * (low + high); }
  Vec3 size() const { return high - low; }

  double thickness() const { return min(min(size().x, size().y), size().z); }

  /// The part that is also in another box. If there is none, its thickness is negative.
  Extent shared_with(Extent const& other) const;

  /// A box in the mother's frame that holds this one of a daughter.
  Extent placed(Transform const& transform) const;

  /// With a margin for rounding, which is a tenth of `push_at`.
  Extent padded() const;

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

/// The reciprocals of a direction, kept finite.
FLUENCE_FUNCTION Vec3 reciprocals(Vec3 direction) {
  auto const invert = [](double x) { return std::fabs(x) > 1e-100 ? 1 / x : 1e100; };
  return {invert(direction.x), invert(direction.y), invert(direction.z)};
}

}  // namespace fluence::transport
