#pragma once

#include "transport/solid/bvh.hpp"

namespace fluence::transport {

/// A point or the reciprocals of a direction, rounded to single precision.
struct Float3 {
  float x = 0;
  float y = 0;
  float z = 0;

  FLUENCE_FUNCTION float along(std::uint32_t axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  void set(std::uint32_t axis, float value) { (axis == 0 ? x : axis == 1 ? y : z) = value; }

  FLUENCE_FUNCTION static Float3 of(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
  }

  FLUENCE_FUNCTION static Float3 reciprocals_of(Vec3 direction) {
    auto const invert = [](float v) { return std::fabs(v) > 1e-30F ? 1 / v : 1e30F; };
    return {invert(direction.x), invert(direction.y), invert(direction.z)};
  }
};

/// A bounding box of daughters. Testing these is most of a navigator's work, so they are in single
/// precision. A box only selects the solids to test, and every rounding errs towards selecting one
/// more (Ize, J. Comput. Graph. Tech. 2 (2013) 12).
struct DaughterBox {
  static constexpr float slack = 2e-6F;

  Float3 low;
  Float3 high;

  static DaughterBox around(Extent const& box) {
    auto const margin = [](Vec3 v) {
      return double{slack} * Vec3{std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)};
    };
    return {Float3::of(box.low - margin(box.low)), Float3::of(box.high + margin(box.high))};
  }

  /// A lower bound on the distance to the box, which is not positive inside.
  FLUENCE_FUNCTION float height(Float3 p) const {
    auto const beyond = [](float from, float to, float v) { return max(from - v, v - to); };
    return (1 - slack) * max(max(beyond(low.x, high.x, p.x), beyond(low.y, high.y, p.y)),
                             beyond(low.z, high.z, p.z));
  }

  FLUENCE_FUNCTION bool contains(Float3 p) const { return height(p) <= 0; }

  /// Whether a ray may reach the box within `distance`. `inverse` is the reciprocals of its
  /// direction.
  FLUENCE_FUNCTION bool may_intersect(Float3 origin, Float3 inverse, float distance) const {
    float enter = 0;
    auto const trim = [&](float from, float to, float start, float rate) {
      float const one = (from - start) * rate;
      float const other = (to - start) * rate;
      enter = max(enter, min(one, other));
      distance = min(distance, max(one, other));
    };
    trim(low.x, high.x, origin.x, inverse.x);
    trim(low.y, high.y, origin.y, inverse.y);
    trim(low.z, high.z, origin.z, inverse.z);
    return (1 - slack) * enter <= distance;
  }
};

/// A BvhNode in single precision, which takes half the memory.
struct alignas(32) DaughterNode {
  DaughterBox extent;
  float split = 0;
  std::uint32_t axis : 2 = 0;
  std::uint32_t item : 30 = 0;
};

}  // namespace fluence::transport
