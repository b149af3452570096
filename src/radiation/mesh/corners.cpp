#include "radiation/mesh/corners.hpp"

#include <utility>

#include "radiation/mesh/reduced_corners.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

/// A face as seen from one of its corners.
struct FaceView {
  int face = 0;
  int next = 0;      ///< the corner that follows anticlockwise
  int previous = 0;  ///< the corner that precedes
  int far = 0;       ///< the corner across a quadrilateral; of a triangle, the viewer itself
};

/// The faces round a corner, such that each one's `previous` is the following one's `next`.
struct Fan {
  int degree = 0;
  std::array<FaceView, 4> views{};
};

constexpr Fan fan_at(Shape shape, int corner) {
  Fan fan;
  for (int face = 0; face < face_count(shape); ++face) {
    auto const& [count, corners] = face_corners(shape, face);
    for (int k = 0; k < count; ++k) {
      if (corners[k] != corner) continue;
      fan.views[fan.degree++] = {face, corners[(k + 1) % count], corners[(k + count - 1) % count],
                                 count == 4 ? corners[(k + 2) % 4] : corner};
    }
  }
  for (int k = 1; k < fan.degree; ++k) {
    for (int later = k + 1; later < fan.degree; ++later) {
      if (fan.views[later].next == fan.views[k - 1].previous) {
        std::swap(fan.views[k], fan.views[later]);
      }
    }
  }
  return fan;
}

constexpr auto fans = [] {
  std::array<std::array<Fan, most_corners>, 4> table{};
  for (Shape const shape : {Shape::tetrahedron, Shape::pyramid, Shape::prism, Shape::hexahedron}) {
    for (int corner = 0; corner < corner_count(shape); ++corner) {
      table[static_cast<std::size_t>(shape)][corner] = fan_at(shape, corner);
    }
  }
  return table;
}();

using Points = std::array<Vec3, most_corners>;

/// A zone's points relative to its first node, which keeps their precision far from the origin.
struct LocalPoints {
  Points nodes;
  std::array<Vec3, most_faces> face_centres;
  Vec3 centre;
};

LocalPoints localise(Shape shape, Points const& nodes) {
  LocalPoints local;
  for (int corner = 0; corner < corner_count(shape); ++corner) {
    local.nodes[corner] = nodes[corner] - nodes[0];
    local.centre = local.centre + local.nodes[corner];
  }
  local.centre = (1.0 / corner_count(shape)) * local.centre;
  for (int face = 0; face < face_count(shape); ++face) {
    auto const& [count, corners] = face_corners(shape, face);
    Vec3 sum;
    for (int k = 0; k < count; ++k) sum = sum + local.nodes[corners[k]];
    local.face_centres[face] = (1.0 / count) * sum;
  }
  return local;
}

/// The zone beyond exchanges `next` and `previous` and changes nothing else, so it finds the exact
/// negative. That is why this works from the corner's own node, and not from LocalPoints.
Vec3 outer_area(Points const& nodes, int corner, FaceView const& view) {
  Vec3 const next = nodes[view.next] - nodes[corner];
  Vec3 const previous = nodes[view.previous] - nodes[corner];
  Vec3 const far = nodes[view.far] - nodes[corner];
  double const weight = view.far == corner ? 1.0 / 3 : 0.25;
  Vec3 const face_centre = weight * ((next + previous) + far);
  return 0.25 * cross(face_centre, previous - next);
}

/// Across the edge from `corner` to `left.next`, which lies between the faces `left` and `right`.
/// The mate exchanges the two faces, and so finds the exact negative.
Vec3 inner_area(LocalPoints const& local, int corner, FaceView const& left, FaceView const& right) {
  Vec3 const midpoint = 0.5 * (local.nodes[corner] + local.nodes[left.next]);
  return 0.5 * cross(local.centre - midpoint,
                     local.face_centres[left.face] - local.face_centres[right.face]);
}

/// The corners together fill the tetrahedra of an edge, a face centre and the zone centre.
Vec3 centroid(Shape shape, LocalPoints const& local) {
  double weight = 0;
  Vec3 moment;
  for (int face = 0; face < face_count(shape); ++face) {
    auto const& [count, corners] = face_corners(shape, face);
    Vec3 const middle = local.face_centres[face] - local.centre;
    Vec3 from = local.nodes[corners[count - 1]] - local.centre;
    for (int k = 0; k < count; ++k) {
      Vec3 const to = local.nodes[corners[k]] - local.centre;
      double const six_volumes = dot(middle, cross(from, to));
      weight += six_volumes;
      moment = moment + six_volumes * (middle + from + to);
      from = to;
    }
  }
  return local.centre + (0.25 / weight) * moment;
}

}  // namespace

ZoneGeometry geometry_of(Mesh const& mesh, Zone const& zone) {
  if (mesh.geometry != Geometry::xyz) return reduced_geometry_of(mesh, zone);
  int const corners = corner_count(zone.shape);
  Points nodes;
  for (int corner = 0; corner < corners; ++corner) nodes[corner] = mesh.nodes[zone.nodes[corner]];
  LocalPoints const local = localise(zone.shape, nodes);

  ZoneGeometry geometry;
  for (int corner = 0; corner < corners; ++corner) {
    auto const& [degree, views] = fans[static_cast<std::size_t>(zone.shape)][corner];
    CornerGeometry& result = geometry.corners[corner];
    result.degree = degree;
    Vec3 outer_sum;
    // The edge opposite a face lies between the two faces that precede it in the fan.
    FaceView const* right = &views[degree - 2];
    FaceView const* left = &views[degree - 1];
    for (int k = 0; k < degree; ++k) {
      result.sides[k] = {outer_area(nodes, corner, views[k]),
                         inner_area(local, corner, *left, *right), views[k].face, left->next};
      outer_sum = outer_sum + result.sides[k].outer;
      right = std::exchange(left, &views[k]);
    }
    result.volume = dot(outer_sum, local.nodes[corner] - local.centre) / 3;
    geometry.volume += result.volume;
  }
  geometry.centre = nodes[0] + centroid(zone.shape, local);
  return geometry;
}

}  // namespace fluence::radiation
