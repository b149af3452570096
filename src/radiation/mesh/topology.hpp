#pragma once

#include "radiation/mesh/mesh.hpp"

/// Which corners make up each face of each shape.
namespace fluence::radiation {

/// The corners of a face, anticlockwise as seen from outside the zone.
struct FaceCorners {
  int count = 0;
  std::array<int, 4> corners{};
};

/// By shape, then by face. A hexahedron's faces are x-, x+, y-, y+, z-, z+ of its own axes, and
/// a quadrilateral's and a segment's are the first of those. A polygon's edges run anticlockwise.
// clang-format off
inline constexpr FaceCorners shape_faces[7][most_faces]{
    {{3, {0, 2, 1}}, {3, {0, 1, 3}}, {3, {0, 3, 2}}, {3, {1, 2, 3}}},
    {{4, {0, 3, 2, 1}}, {3, {0, 1, 4}}, {3, {1, 2, 4}}, {3, {2, 3, 4}}, {3, {3, 0, 4}}},
    {{3, {0, 2, 1}}, {3, {3, 4, 5}}, {4, {0, 1, 4, 3}}, {4, {1, 2, 5, 4}}, {4, {2, 0, 3, 5}}},
    {{4, {0, 4, 7, 3}}, {4, {1, 2, 6, 5}}, {4, {0, 1, 5, 4}}, {4, {3, 7, 6, 2}},
     {4, {0, 3, 2, 1}}, {4, {4, 5, 6, 7}}},
    {{2, {0, 1}}, {2, {1, 2}}, {2, {2, 0}}},
    {{2, {3, 0}}, {2, {1, 2}}, {2, {0, 1}}, {2, {2, 3}}},
    {{1, {0}}, {1, {1}}}};
// clang-format on

constexpr FaceCorners const& face_corners(Shape shape, int face) {
  return shape_faces[static_cast<std::size_t>(shape)][face];
}

/// A face of a zone of the mesh, numbered as in Mesh::boundaries.
using FaceId = std::uint32_t;

constexpr FaceId face_id(std::uint32_t zone, int face) { return most_faces * zone + face; }
constexpr std::uint32_t zone_of(FaceId id) { return id / most_faces; }
constexpr int face_of(FaceId id) { return static_cast<int>(id % most_faces); }

inline constexpr std::uint32_t no_node = ~std::uint32_t{0};

/// The nodes of a face, in the order of its corners. Those that it lacks are no_node.
using FaceNodes = std::array<std::uint32_t, 4>;

inline FaceNodes face_nodes(Mesh const& mesh, FaceId id) {
  Zone const& zone = mesh.zones[zone_of(id)];
  FaceCorners const& face = face_corners(zone.shape, face_of(id));
  FaceNodes nodes{no_node, no_node, no_node, no_node};
  for (int k = 0; k < face.count; ++k) nodes[k] = zone.nodes[face.corners[k]];
  return nodes;
}

/// Its area, pointing out of its zone. That of an edge is its length, and that of a point is 1.
inline Vec3 face_area(Mesh const& mesh, FaceId id) {
  FaceNodes const nodes = face_nodes(mesh, id);
  if (nodes[1] == no_node) return {face_of(id) == 0 ? -1.0 : 1.0, 0, 0};
  if (nodes[2] == no_node) return cross(mesh.nodes[nodes[1]] - mesh.nodes[nodes[0]], {0, 0, 1});
  Vec3 const last = mesh.nodes[nodes[nodes[3] == no_node ? 0 : 3]];
  return 0.5 * cross(mesh.nodes[nodes[2]] - mesh.nodes[nodes[0]], last - mesh.nodes[nodes[1]]);
}

/// Whether a face lies on the axis of an RZ mesh or at the centre of a sphere. It then has no area,
/// and so no boundary condition.
inline bool is_on_axis(Mesh const& mesh, FaceId id) {
  if (!is_curvilinear(mesh.geometry)) return false;
  FaceNodes const nodes = face_nodes(mesh, id);
  return mesh.nodes[nodes[0]].x == 0 && (nodes[1] == no_node || mesh.nodes[nodes[1]].x == 0);
}

}  // namespace fluence::radiation
