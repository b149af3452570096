#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A change from a mother's frame to a daughter's. That of a placed volume is a rigid motion, which
/// may reflect; that of a solid within another may also stretch.
struct Transform {
  Vec3 origin;           ///< of the daughter, in the mother's frame
  Vec3 x_axis{1, 0, 0};  ///< the rows of its matrix: if rigid, the daughter's axes in that frame
  Vec3 y_axis{0, 1, 0};
  Vec3 z_axis{0, 0, 1};

  FLUENCE_FUNCTION Vec3 direction_in(Vec3 direction) const {
    return {dot(x_axis, direction), dot(y_axis, direction), dot(z_axis, direction)};
  }

  FLUENCE_FUNCTION Vec3 point_in(Vec3 point) const { return direction_in(point - origin); }

  Vec3 direction_out(Vec3 v) const {
    Vec3 const sum =
        v.x * cross(y_axis, z_axis) + v.y * cross(z_axis, x_axis) + v.z * cross(x_axis, y_axis);
    return (1 / dot(x_axis, cross(y_axis, z_axis))) * sum;
  }

  Vec3 point_out(Vec3 point) const { return origin + direction_out(point); }

  /// This change, and then `inner`, which starts from the daughter's frame.
  Transform then(Transform const& inner) const {
    auto const row = [&](Vec3 v) { return v.x * x_axis + v.y * y_axis + v.z * z_axis; };
    return {point_out(inner.origin), row(inner.x_axis), row(inner.y_axis), row(inner.z_axis)};
  }

  Transform inverse() const {
    Vec3 const x = direction_out({1, 0, 0});
    Vec3 const y = direction_out({0, 1, 0});
    Vec3 const z = direction_out({0, 0, 1});
    return {point_in({}), {x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
  }

  /// Whether it is more than a translation.
  bool turns() const {
    return norm(x_axis - Vec3{1, 0, 0}) + norm(y_axis - Vec3{0, 1, 0}) +
               norm(z_axis - Vec3{0, 0, 1}) >
           0;
  }

  /// The transform of a daughter that is stretched along the axes. A negative factor reflects it.
  static Transform scaling(Vec3 factors) {
    return {{}, {1 / factors.x, 0, 0}, {0, 1 / factors.y, 0}, {0, 0, 1 / factors.z}};
  }
};

}  // namespace fluence::transport
