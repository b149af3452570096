#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vec3.hpp"
#include "radiation/mesh/geometry.hpp"

namespace fluence::radiation {

/// The last three are of reduced geometries. A polygon's corners run anticlockwise.
enum class Shape : std::uint8_t {
  tetrahedron,
  pyramid,
  prism,
  hexahedron,
  triangle,
  quadrilateral,
  segment
};

inline constexpr int most_corners = 8;
inline constexpr int most_faces = 6;
inline constexpr std::uint32_t no_zone = ~std::uint32_t{0};

/// So that the corners of a mesh can be counted in a signed 32-bit integer.
inline constexpr std::uint32_t most_zones = 250'000'000;

constexpr int corner_count(Shape shape) {
  return std::array{4, 5, 6, 8, 3, 4, 2}[static_cast<std::size_t>(shape)];
}

constexpr int face_count(Shape shape) {
  return std::array{4, 5, 5, 6, 3, 4, 2}[static_cast<std::size_t>(shape)];
}

/// The solid with so many. There must be one.
constexpr Shape shape_with_corners(int corners) {
  return corners == 8 ? Shape::hexahedron : static_cast<Shape>(corners - 4);
}

struct Zone {
  Shape shape = Shape::hexahedron;
  std::array<std::uint32_t, most_corners> nodes{};     ///< in Gmsh's order: an apex is last
  std::array<std::uint32_t, most_faces> neighbours{};  ///< across each face, or no_zone
};

/// A named set of zones or faces. Sets may overlap, and need not cover the mesh.
struct NamedSet {
  std::string name;
  std::vector<std::uint32_t> members;  ///< ascending
};

/// A conforming mesh whose corners all have positive volume. Lengths are in cm.
struct Mesh {
  std::vector<Vec3> nodes;  ///< each is used by a zone
  std::vector<Zone> zones;
  std::vector<NamedSet> regions;      ///< of zones
  std::vector<NamedSet> boundaries;   ///< of exterior faces, each as most_faces * zone + face
  std::vector<std::uint64_t> tags;    ///< of the zones, if they are elements of a file
  std::vector<std::string> warnings;  ///< of how it differs from the file that it came from
  Geometry geometry = Geometry::xyz;
};

inline std::uint64_t corners_in(Mesh const& mesh) {
  std::uint64_t corners = 0;
  for (Zone const& zone : mesh.zones) corners += corner_count(zone.shape);
  return corners;
}

}  // namespace fluence::radiation
