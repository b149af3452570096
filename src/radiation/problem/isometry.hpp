#pragma once

#include <optional>
#include <vector>

#include "core/vec3.hpp"

namespace fluence::radiation {

/// The points p with dot(normal, p) = offset.
struct Plane {
  Vec3 normal;  ///< of unit length
  double offset = 0;
};

/// A rotation or a reflection, and then a shift.
struct Isometry {
  Vec3 x{1, 0, 0};  ///< what becomes of each axis
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 shift;

  Vec3 turned(Vec3 vector) const { return vector.x * x + vector.y * y + vector.z * z; }
  Vec3 operator()(Vec3 point) const { return turned(point) + shift; }
};

/// All that reflections in these planes make, with the identity first; none if there are over 144,
/// as between parallel planes.
std::optional<std::vector<Isometry>> generated_by(std::vector<Plane> const& planes);

}  // namespace fluence::radiation
