#pragma once

#include <optional>

#include "core/math.hpp"

namespace fluence {

/// A point or a direction in space.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

FLUENCE_FUNCTION Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FLUENCE_FUNCTION Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FLUENCE_FUNCTION Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
FLUENCE_FUNCTION Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }

FLUENCE_FUNCTION double dot(Vec3 a, Vec3 b) {
  return multiply_add(a.z, b.z, multiply_add(a.y, b.y, a.x * b.x));
}

FLUENCE_FUNCTION Vec3 multiply_add(double s, Vec3 a, Vec3 b) {
  return {multiply_add(s, a.x, b.x), multiply_add(s, a.y, b.y), multiply_add(s, a.z, b.z)};
}

FLUENCE_FUNCTION double norm(Vec3 a) { return std::sqrt(dot(a, a)); }
FLUENCE_FUNCTION Vec3 unit(Vec3 a) { return (1 / norm(a)) * a; }

FLUENCE_FUNCTION Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The unit vector along a user's vector of any length; none if that is zero or not finite.
inline std::optional<Vec3> direction_along(Vec3 a) {
  double const largest = max(max(std::fabs(a.x), std::fabs(a.y)), std::fabs(a.z));
  if (largest == 0 || !std::isfinite(a.x) || !std::isfinite(a.y) || !std::isfinite(a.z)) return {};
  return unit({a.x / largest, a.y / largest, a.z / largest});
}

/// The vector whose components are `local` in an orthonormal frame with the unit vector `axis` as
/// its z axis. The frame is that of Duff et al., J. Comput. Graph. Tech. 6 (2017) 1.
FLUENCE_FUNCTION Vec3 from_frame_of(Vec3 axis, Vec3 local) {
  double const sign = std::copysign(1.0, axis.z);
  double const a = -1 / (sign + axis.z);
  double const b = axis.x * axis.y * a;
  Vec3 const u{1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
  Vec3 const v{b, sign + axis.y * axis.y * a, -axis.y};
  return local.x * u + local.y * v + local.z * axis;
}

}  // namespace fluence
