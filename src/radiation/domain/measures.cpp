#include "radiation/domain/measures.hpp"

#include <algorithm>

#include "radiation/domain/reduced_zones.hpp"
#include "radiation/domain/symmetry.hpp"

namespace fluence::radiation {

ZoneGeometry ordered_geometry_of(Mesh const& mesh, Zone const& zone) {
  ZoneGeometry geometry = geometry_of(mesh, zone);
  if (zone.shape != Shape::hexahedron) return geometry;
  for (CornerGeometry& corner : geometry.corners) {
    std::array const sides = corner.sides;
    for (int k = 0; k < 3; ++k) corner.sides[sides[k].face / 2] = sides[k];
  }
  return geometry;
}

bool is_left_out(Domain const& domain, CornerGeometry::Side const& side) {
  return std::ranges::any_of(domain.invariant, [&](Vec3 axis) { return faces_along(side, axis); });
}

void measure_zone(Mesh const& mesh, ZoneGeometry const& geometry, std::uint32_t z, Domain& domain) {
  Zone const& zone = mesh.zones[domain.mesh_zones[z]];
  double surface = 0;
  for (int c = 0; c < corner_count(zone.shape); ++c) {
    Corner& corner = domain.corners[domain.zones[z].first_corner + c];
    corner.volume = geometry.corners[c].volume;
    for (int k = 0; k < geometry.corners[c].degree; ++k) {
      CornerGeometry::Side const& from = geometry.corners[c].sides[k];
      Side& side = domain.sides[corner.first_side + k];
      side = {{}, {}, 0, side.across, side.mate};
      if (is_left_out(domain, from)) continue;
      side.outer = from.outer;
      side.inner = from.inner;
      Vec3 const edge = mesh.nodes[zone.nodes[from.mate]] - mesh.nodes[zone.nodes[c]];
      // The weight is from -1/4 to -1/2 in an even zone. The bound is for a corner that is nearly
      // flat.
      side.gradient_weight = corner.volume / min(dot(from.outer, edge), -corner.volume);
      surface += side.area();
    }
  }
  domain.zones[z].width = surface > 0 ? geometry.volume / surface : std::cbrt(geometry.volume);
}

void measure_whole(Problem const& problem, parallel::World const& world, Domain& domain) {
  MirrorTables mirrors;
  for (std::size_t i = domain.shared_count; i < domain.first_wall; ++i) {
    domain.borders[i].kind = mirrors.find(unit(domain.sides[domain.borders[i].side].outer));
  }
  mirrors.update(problem, domain.mirrors);
  if (problem.mesh.geometry != Geometry::xyz) {
    domain.reduced_zones = find_reduced_zones(problem.mesh, domain, domain.invariant);
  }

  std::array<double, 2> sums{};
  for (Corner const& corner : domain.corners) sums[0] += corner.volume;
  domain.half_range_ratios.clear();
  for (std::size_t i = domain.first_wall; i < domain.borders.size(); ++i) {
    Side const& side = domain.sides[domain.borders[i].side];
    domain.half_range_ratios.push_back(half_range_ratio(problem.quadrature, unit(side.outer)));
    sums[1] += (1 - problem.boundaries[domain.borders[i].kind].albedo) * side.area();
  }
  world.sum(sums);
  domain.escape_depth = sums[1] > 0 ? 2 * sums[0] / sums[1] : infinity;
}

std::vector<GhostCorner> measure_ghosts(Mesh const& mesh, Domain const& domain) {
  std::vector<GhostCorner> ghosts;
  for (Border const& border : std::span(domain.borders).first(domain.shared_count)) {
    FaceId const face = domain.face_of(border);
    Zone const& own = mesh.zones[zone_of(face)];
    Zone const& other = mesh.zones[own.neighbours[face_of(face)]];
    std::uint32_t const node =
        own.nodes[border.corner - domain.zones[domain.corners[border.corner].zone].first_corner];
    CornerGeometry const corner =
        geometry_of(mesh, other)
            .corners[std::ranges::find(other.nodes, node) - other.nodes.begin()];
    GhostCorner& ghost = ghosts.emplace_back(GhostCorner{corner.volume});
    for (CornerGeometry::Side const& side : std::span(corner.sides).first(corner.degree)) {
      if (is_left_out(domain, side)) continue;
      ghost.largest_face = max(ghost.largest_face, dot(side.outer, side.outer));
    }
  }
  return ghosts;
}

}  // namespace fluence::radiation
