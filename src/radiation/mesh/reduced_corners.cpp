#include "radiation/mesh/reduced_corners.hpp"

#include <numbers>

#include "core/units.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

ZoneGeometry shell_geometry(double inner, double outer) {
  ZoneGeometry geometry;
  double const width = outer - inner;
  double const mean_area = 4 * pi * (inner * inner + inner * outer + outer * outer) / 3;
  for (int c = 0; c < 2; ++c) {
    double const own = c == 0 ? inner : outer;
    double const other = c == 0 ? outer : inner;
    Vec3 const outward{c == 0 ? -1.0 : 1.0, 0, 0};
    CornerGeometry& corner = geometry.corners[c];
    corner.degree = 1;
    corner.volume = pi / 3 * width * (3 * own * own + 2 * own * other + other * other);
    corner.net_radial_area = 4 * pi / 3 * width * (2 * own + other);
    corner.sides[0] = {4 * pi * own * own * outward, -mean_area * outward, c, 1 - c};
    geometry.volume += corner.volume;
  }
  geometry.centre = {(inner + outer) / 2, 0, 0};
  return geometry;
}

class PolygonCorners {
 public:
  PolygonCorners(Mesh const& mesh, Zone const& zone)
      : shape_(zone.shape),
        corners_(corner_count(zone.shape)),
        is_ring_(mesh.geometry == Geometry::rz) {
    for (int c = 0; c < corners_; ++c) nodes_[c] = mesh.nodes[zone.nodes[c]];
    for (int c = 0; c < corners_; ++c) middle_ = middle_ + (1.0 / corners_) * local(c);
  }

  ZoneGeometry geometry() const {
    ZoneGeometry geometry;
    integrate(geometry);
    for (int face = 0; face < corners_; ++face) {
      int const from = face_corners(shape_, face).corners[0];
      int const to = face_corners(shape_, face).corners[1];
      // The zone beyond runs the other way along the edge, and so finds the exact negatives.
      Vec3 const normal = cross(nodes_[to] - nodes_[from], {0, 0, 1});
      auto const outer = [&](int own, int other) {
        return (2 * depth(nodes_[own].x) + depth(nodes_[other].x)) / 6 * normal;
      };
      Vec3 const midpoint = 0.5 * (local(from) + local(to));
      Vec3 const inner =
          depth(nodes_[0].x + (midpoint.x + middle_.x) / 2) * cross(middle_ - midpoint, {0, 0, 1});
      auto& first = geometry.corners[from].sides;
      auto& second = geometry.corners[to].sides;
      first[0].outer = outer(from, to);
      second[1].outer = outer(to, from);
      first[0].face = second[1].face = face;
      first[1].inner = inner;
      second[0].inner = -inner;
      first[1].mate = to;
      second[0].mate = from;
    }
    return geometry;
  }

 private:
  /// Relative to the first node, which keeps the precision far from the origin.
  Vec3 local(int c) const { return nodes_[c] - nodes_[0]; }

  /// The length that a point of the mesh stands for.
  double depth(double x) const { return is_ring_ ? 2 * pi * x : 1; }

  /// Finds the volumes and the centroid by Gauss's rule with 2 x 2 points, which is exact. A
  /// triangle is a quadrilateral that has its last node twice.
  void integrate(ZoneGeometry& geometry) const {
    constexpr double offset = 0.5 * std::numbers::inv_sqrt3;
    std::array const corner_at{0, 1, 2, corners_ - 1};
    Vec3 const last = local(corner_at[3]);
    double area = 0;
    Vec3 moment;
    for (double const u : {0.5 - offset, 0.5 + offset}) {
      for (double const v : {0.5 - offset, 0.5 + offset}) {
        std::array const basis{(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
        Vec3 const point = basis[1] * local(1) + basis[2] * local(2) + basis[3] * last;
        double const weight = cross((1 - v) * local(1) + v * (local(2) - last),
                                    (1 - u) * last + u * (local(2) - local(1)))
                                  .z /
                              4;
        area += weight;
        moment = moment + weight * point;
        for (std::size_t k = 0; k < basis.size(); ++k) {
          CornerGeometry& corner = geometry.corners[corner_at[k]];
          corner.volume += weight * basis[k] * depth(nodes_[0].x + point.x);
          if (is_ring_) corner.net_radial_area += 2 * pi * weight * basis[k];
        }
      }
    }
    for (int c = 0; c < corners_; ++c) {
      geometry.corners[c].degree = 2;
      geometry.volume += geometry.corners[c].volume;
    }
    geometry.centre = nodes_[0] + (1 / area) * moment;
  }

  Shape shape_;
  int corners_;
  bool is_ring_;
  std::array<Vec3, 4> nodes_;
  Vec3 middle_;  ///< the mean of the local nodes
};

}  // namespace

ZoneGeometry reduced_geometry_of(Mesh const& mesh, Zone const& zone) {
  if (zone.shape != Shape::segment) return PolygonCorners(mesh, zone).geometry();
  return shell_geometry(mesh.nodes[zone.nodes[0]].x, mesh.nodes[zone.nodes[1]].x);
}

}  // namespace fluence::radiation
