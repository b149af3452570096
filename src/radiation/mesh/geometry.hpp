#pragma once

#include <array>
#include <cstdint>

#include "core/vec3.hpp"

namespace fluence::radiation {

/// The body that a mesh stands for. All but the first are *reduced*: the mesh has fewer dimensions
/// than the body, and its other coordinates are 0.
enum class Geometry : std::uint8_t {
  xyz,
  xy,        ///< each zone is 1 cm deep
  rz,        ///< each zone is a ring about the mesh's y axis, and x is its radius
  spherical  ///< each zone is a shell, and x is its radius
};

inline constexpr std::array geometry_names{"xyz", "xy", "rz", "spherical"};

constexpr char const* name_of(Geometry geometry) {
  return geometry_names[static_cast<std::size_t>(geometry)];
}

constexpr int dimensions_of(Geometry geometry) {
  return geometry == Geometry::xyz ? 3 : geometry == Geometry::spherical ? 1 : 2;
}

/// Whether x is a radius, so that a ray's cosine to it changes as the ray goes on.
constexpr bool is_curvilinear(Geometry geometry) {
  return geometry == Geometry::rz || geometry == Geometry::spherical;
}

/// A letter for each of the mesh's axes.
constexpr char const* axis_letters(Geometry geometry) {
  return geometry == Geometry::spherical ? "r" : name_of(geometry);
}

/// Takes a vector of the body, whose axis of symmetry is z, to the mesh's axes.
inline Vec3 in_mesh_axes(Vec3 vector, Geometry geometry) {
  return geometry == Geometry::rz ? Vec3{vector.x, vector.z, -vector.y} : vector;
}

}  // namespace fluence::radiation
