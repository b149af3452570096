#pragma once

#include "core/vec3.hpp"

namespace fluence::transport {

/// A rigid motion from a mother volume's frame to a daughter's.
struct Transform {
  Vec3 origin;           ///< of the daughter, in the mother's frame
  Vec3 x_axis{1, 0, 0};  ///< the daughter's axes, in the mother's frame
  Vec3 y_axis{0, 1, 0};
  Vec3 z_axis{0, 0, 1};

  FLUENCE_FUNCTION Vec3 direction_in(Vec3 direction) const {
    return {dot(x_axis, direction), dot(y_axis, direction), dot(z_axis, direction)};
  }

  FLUENCE_FUNCTION Vec3 point_in(Vec3 point) const { return direction_in(point - origin); }

  FLUENCE_FUNCTION Vec3 point_out(Vec3 point) const {
    return origin + point.x * x_axis + point.y * y_axis + point.z * z_axis;
  }
};

}  // namespace fluence::transport
