#include "radiation/domain/symmetry.hpp"

namespace fluence::radiation {
namespace {

/// The angle below which directions are the same, but for the rounding of coordinates.
constexpr double aligned = 1e-11;

bool lies_across(Vec3 area, Vec3 axis) { return std::abs(dot(area, axis)) <= aligned * norm(area); }

/// Whether a zone is a right prism along the axis, with a mirror at each end.
bool spans_mirrors(Problem const& problem, std::size_t index, Vec3 axis) {
  Zone const& zone = problem.mesh.zones[index];
  ZoneGeometry const geometry = geometry_of(problem.mesh, zone);
  for (int c = 0; c < corner_count(zone.shape); ++c) {
    CornerGeometry const& corner = geometry.corners[c];
    int ends = 0;
    for (int k = 0; k < corner.degree; ++k) {
      CornerGeometry::Side const& side = corner.sides[k];
      if (faces_along(side, axis) && problem.reflects(index, side.face)) {
        ++ends;
      } else if (!lies_across(side.outer, axis) || !lies_across(side.inner, axis)) {
        return false;
      }
    }
    if (ends != 1) return false;
  }
  return true;
}

}  // namespace

bool faces_along(CornerGeometry::Side const& side, Vec3 axis) {
  return norm(cross(side.outer, axis)) <= aligned * norm(side.outer) &&
         norm(cross(side.inner, axis)) <= aligned * norm(side.inner);
}

std::vector<Vec3> invariant_axes(Problem const& problem, parallel::World const& world) {
  Share const& share = problem.share;
  std::vector<Vec3> axes;
  Geometry const geometry = problem.mesh.geometry;
  // The sides of the mesh's first corner, which is never an apex.
  for (int k = 0; k < dimensions_of(geometry); ++k) {
    std::array<double, 3> normal{};
    if (share.owns_number(0)) {
      Vec3 const area = geometry_of(problem.mesh, problem.mesh.zones[0]).corners[0].sides[k].outer;
      normal = {area.x, area.y, area.z};
    }
    world.sum(normal);
    if (is_curvilinear(geometry) && (normal[0] != 0 || normal[1] == 0)) continue;
    Vec3 const axis = unit({normal[0], normal[1], normal[2]});
    bool holds = true;
    for (std::size_t zone = 0; holds && zone < share.owners.size(); ++zone) {
      holds = !share.owns(zone) || spans_mirrors(problem, zone, axis);
    }
    if (world.all(holds)) axes.push_back(axis);
  }
  return axes;
}

}  // namespace fluence::radiation
