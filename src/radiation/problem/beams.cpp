#include "radiation/problem/beams.hpp"

#include <algorithm>

#include "radiation/mesh/topology.hpp"
#include "radiation/problem/mirrors.hpp"

namespace fluence::radiation {
namespace {

/// Whether a beam comes in through any of this rank's faces that have its condition.
bool enters(Problem const& problem, std::size_t boundary) {
  for (std::uint32_t z = 0; z < problem.mesh.zones.size(); ++z) {
    Zone const& zone = problem.mesh.zones[z];
    auto const has_it = [&](int face) {
      return problem.is_boundary(z, face) && problem.face_boundary[face_id(z, face)] == boundary;
    };
    for (int face = 0; face < face_count(zone.shape) && problem.share.owns(z); ++face) {
      if (!has_it(face)) continue;
      Vec3 const normal = unit(face_area(problem.mesh, face_id(z, face)));
      if (dot(normal, *problem.boundaries[boundary].direction) < -1e-9) return true;
    }
  }
  return false;
}

/// The place of a direction among the beams' ordinates, to which it is added if it is new.
std::uint32_t place_among(Quadrature& beams, Vec3 direction) {
  constexpr double weight = 1e-6;
  auto const same = std::ranges::find_if(
      beams, [&](Ordinate const& other) { return norm(other.direction - direction) < 1e-9; });
  std::uint32_t const place = same - beams.begin();
  if (same == beams.end()) beams.insert(beams.end(), {{direction, weight}, {-direction, weight}});
  return place;
}

}  // namespace

void add_beam_ordinates(std::vector<BoundaryEntry> const& entries, io::Section const& input,
                        parallel::World const& world, Problem& problem) {
  Quadrature beams;
  for (std::size_t b = 0; b < entries.size(); ++b) {
    Boundary& boundary = problem.boundaries[b];
    if (!boundary.direction) continue;
    io::Section const entry = input.section(entries[b].name);
    Geometry const geometry = problem.mesh.geometry;
    if (geometry == Geometry::spherical)
      entry.refuse("direction", "has no spherical symmetry", "remove it");
    if (geometry == Geometry::rz && (boundary.direction->x != 0 || boundary.direction->y != 0)) {
      entry.refuse("direction", "is not along the axis, as a beam in RZ must be",
                   "write [0, 0, 1] or [0, 0, -1]");
    }
    boundary.direction = in_mesh_axes(*boundary.direction, geometry);
    if (world.all(!enters(problem, b))) {
      entry.refuse("direction", "enters the mesh through none of this boundary's faces",
                   "give the direction in which the light travels");
    }
    boundary.ordinate = problem.quadrature.size() + place_among(beams, *boundary.direction);

    std::vector<Vec3> const normals = mirror_normals(problem);
    std::optional planes = mirror_planes(problem, world, [](Vec3 /*normal*/) { return true; });
    if (!planes) planes.emplace();
    for (Plane& plane : *planes) plane.offset = 0;
    for (Isometry const& copy : generated_by(*planes).value_or(std::vector<Isometry>{})) {
      place_among(beams, copy.turned(*boundary.direction));
    }
    auto const has_images = [&](Vec3 normal) {
      return !mirror_images(beams, normal).empty() &&
             !mirror_images(problem.quadrature, normal).empty();
    };
    if (!world.all(std::ranges::all_of(normals, has_images))) {
      entry.refuse("direction", "is in a mesh with mirrors that interpolate between angles",
                   "use flat mirrors at angles that divide 180 degrees, or remove the direction");
    }
  }
  problem.beam_ordinates = beams.size();
  if (beams.empty()) return;
  double const left = 1 - beams.size() * beams[0].weight / (4 * pi);
  for (Ordinate& ordinate : problem.quadrature) ordinate.weight *= left;
  problem.quadrature.insert(problem.quadrature.end(), beams.begin(), beams.end());
  if (problem.mesh.geometry != Geometry::xyz)
    problem.angular_terms.resize(problem.quadrature.size());
}

}  // namespace fluence::radiation
