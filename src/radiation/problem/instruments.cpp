#include "radiation/problem/instruments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/units.hpp"
#include "radiation/mesh/topology.hpp"
#include "radiation/problem/mirrors.hpp"
#include "radiation/problem/phase_space.hpp"
#include "radiation/problem/properties.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

std::string read_new_name(Section const& entry, std::set<std::string>& taken) {
  std::string name = read_name(entry);
  if (!taken.insert(name).second) entry.refuse("name", "is used twice", "choose another");
  return name;
}

/// A zone is the tetrahedra of its centre, the centre of a face, and an edge of that face. A
/// polygon is the triangles of its centre and an edge.
bool zone_holds(Mesh const& mesh, Zone const& zone, Vec3 point) {
  Vec3 centre;
  for (int c = 0; c < corner_count(zone.shape); ++c) {
    centre = centre + (1.0 / corner_count(zone.shape)) * mesh.nodes[zone.nodes[c]];
  }
  auto const node = [&](int corner) { return mesh.nodes[zone.nodes[corner]] - centre; };
  Vec3 const offset = point - centre;
  double reach = 0;
  for (int c = 0; c < corner_count(zone.shape); ++c) reach = max(reach, dot(node(c), node(c)));
  if (dot(offset, offset) > 2 * reach) return false;
  constexpr double rounding = 1e-7;
  if (zone.shape == Shape::segment) return std::abs(offset.x) <= (1 + rounding) * node(1).x;

  for (int face = 0; face < face_count(zone.shape); ++face) {
    auto const& [count, corners] = face_corners(zone.shape, face);
    Vec3 middle;
    for (int k = 0; k < count; ++k) middle = middle + (1.0 / count) * node(corners[k]);
    if (count == 2) middle = {0, 0, 1};
    for (int k = 0; k < count; ++k) {
      Vec3 const from = node(corners[k]);
      Vec3 const to = node(corners[(k + 1) % count]);
      double const volume = dot(middle, cross(from, to));
      double const a = dot(offset, cross(from, to)) / volume;
      double const b = dot(offset, cross(to, middle)) / volume;
      double const c = dot(offset, cross(middle, from)) / volume;
      if (std::min({a, b, c, 1 - a - b - c}) >= -rounding) return true;
    }
  }
  return false;
}

/// Of the zones that share a point, it takes the first.
Probe read_probe(Section const& entry, std::set<std::string>& names, Problem const& problem,
                 parallel::World const& world) {
  entry.allow({"name", "position"});
  std::string name = read_new_name(entry, names);
  Geometry const geometry = problem.mesh.geometry;
  Vec3 position = read_point(entry, "position", geometry);
  if (geometry == Geometry::rz && position.z != 0) {
    entry.refuse("position", "is not in the plane of r and z", R"(write "r z cm")");
  }
  if (geometry == Geometry::xy) position.z = 0;
  if (geometry == Geometry::spherical) position = {norm(position), 0, 0};
  std::array first{-infinity};
  for (std::size_t z = 0; z < problem.mesh.zones.size() && first[0] == -infinity; ++z) {
    if (problem.share.owns(z) && zone_holds(problem.mesh, problem.mesh.zones[z], position)) {
      first[0] = -1.0 * problem.share.zone_numbers[z];
    }
  }
  world.largest(first);
  if (first[0] == -infinity) entry.refuse("position", "is outside the mesh", "move it inside");
  return {std::move(name), static_cast<std::uint32_t>(-first[0])};
}

/// The copies of the mesh that its mirrors stand for. Where those have no end, as in a slab, only
/// the mirrors that the line of sight crosses count.
std::vector<Isometry> find_copies(Section const& entry, Vec3 direction, Problem const& problem,
                                  parallel::World const& world) {
  Geometry const geometry = problem.mesh.geometry;
  // A mirror that has a part along a radius is curved.
  auto const is_curved = [&](Vec3 normal) {
    return is_curvilinear(geometry) && std::abs(normal.x) > same_angle;
  };
  auto const is_crossed = [&](Vec3 normal) {
    bool const is_along_axis =
        geometry == Geometry::rz && std::hypot(direction.x, direction.z) < same_angle;
    return std::abs(dot(normal, direction)) > same_angle || (is_curved(normal) && !is_along_axis);
  };
  for (bool const takes_all : {true, false}) {
    std::optional<std::vector<Plane>> planes =
        mirror_planes(problem, world, [&](Vec3 normal) { return takes_all || is_crossed(normal); });
    if (!planes || std::ranges::any_of(*planes, is_curved, &Plane::normal) ||
        !are_symmetries(*planes, problem, world))
      continue;
    if (std::optional copies = generated_by(*planes)) return *std::move(copies);
  }
  entry.refuse("direction", "crosses mirrors that do not unfold the mesh into a finite body",
               "look along those mirrors, or mesh the whole body");
}

/// How far along a unit vector lies the furthest point that a node of the mesh stands for.
double reach_of(Vec3 node, Vec3 along, Geometry geometry) {
  if (geometry == Geometry::spherical) return node.x;
  if (geometry == Geometry::rz) return node.x * std::hypot(along.x, along.z) + node.y * along.y;
  return dot(node, along) + (geometry == Geometry::xy ? max(along.z, 0.0) : 0);
}

/// By default the image just holds all the copies of the mesh.
void read_frame(Section const& entry, Detector& detector, Problem const& problem,
                parallel::World const& world) {
  std::array<double, 4> reach{-infinity, -infinity, -infinity, -infinity};
  for (Isometry const& copy : detector.copies) {
    for (Vec3 const node : problem.mesh.nodes) {
      std::array const ways{-detector.right, detector.right, -detector.up, detector.up};
      for (std::size_t i = 0; i < reach.size(); ++i) {
        reach[i] = max(reach[i], reach_of(copy(node), ways[i], problem.mesh.geometry));
      }
    }
  }
  world.largest(reach);
  std::array centre{(reach[1] - reach[0]) / 2, (reach[3] - reach[2]) / 2};
  std::vector size{reach[0] + reach[1], reach[2] + reach[3]};
  if (entry.has("centre")) {
    Vec3 const point =
        in_mesh_axes(entry.vector("centre", Dimension::length, "cm"), problem.mesh.geometry);
    centre = {dot(point, detector.right), dot(point, detector.up)};
  }
  if (entry.has("size")) size = entry.quantities("size", Dimension::length, "cm");
  if (size.size() != 2 || std::ranges::min(size) < 1e-12) {
    entry.refuse("size", "is not a width and a height", "give two lengths, as in \"1 1 mm\"");
  }
  constexpr char const* two_counts = "give two whole numbers from 1 to 4096, as in [64, 64]";
  entry.set_default("pixels", std::vector<double>{64, 64});
  std::vector<double> const pixels = entry.numbers("pixels", two_counts);
  auto const is_count = [](double n) { return n >= 1 && n <= 4096 && n == std::floor(n); };
  if (pixels.size() != 2 || !std::ranges::all_of(pixels, is_count)) {
    entry.refuse("pixels", "is not a count across and up", two_counts);
  }
  auto const axis = [&](std::size_t i) {
    return PixelAxis{centre[i] - size[i] / 2, size[i] / pixels[i],
                     static_cast<std::uint32_t>(pixels[i])};
  };
  detector.columns = axis(0);
  detector.rows = axis(1);
}

void read_band(Section const& entry, Detector& detector, Problem const& problem) {
  std::vector<double> const band = entry.quantities("band", Dimension::energy, "keV");
  if (problem.bounds.empty()) entry.refuse("band", "is for a problem with groups", "remove it");
  if (band.size() == 2) detector.band = {band[0], band[1]};
  for (std::uint32_t g = 0; g < problem.groups() && band.size() == 2; ++g) {
    if (detector.sees(problem.bounds, g)) return;
  }
  entry.refuse("band", "holds the middle of no group", "give a range, as in \"2 5 keV\"");
}

Detector read_detector(Section const& entry, std::set<std::string>& names, Problem const& problem,
                       parallel::World const& world) {
  entry.allow({"name", "direction", "up", "centre", "size", "pixels", "band"});
  Detector detector;
  detector.name = read_new_name(entry, names);
  detector.direction = entry.direction("direction", "");
  bool const is_along_z = std::abs(detector.direction.z) > 0.99;
  entry.set_default("up", is_along_z ? std::vector<double>{0, 1, 0} : std::vector<double>{0, 0, 1});
  Vec3 const right = cross(entry.direction("up", ""), detector.direction);
  if (norm(right) < 1e-6)
    entry.refuse("up", "is along the line of sight", "turn it away from that");
  Geometry const geometry = problem.mesh.geometry;
  if (geometry == Geometry::xy && detector.direction.z != 0) {
    entry.refuse("direction", "leaves the plane of an xy mesh", "make its third component 0");
  }
  detector.direction = in_mesh_axes(detector.direction, geometry);
  detector.right = in_mesh_axes(unit(right), geometry);
  detector.up = cross(detector.direction, detector.right);
  detector.copies = find_copies(entry, detector.direction, problem, world);
  read_frame(entry, detector, problem, world);
  if (entry.has("band")) read_band(entry, detector, problem);
  return detector;
}

}  // namespace

void read_instruments(Section const& input, parallel::World const& world, Problem& problem) {
  std::set<std::string> names;
  for (Section const& entry : input.sections("probe")) {
    problem.probes.push_back(read_probe(entry, names, problem, world));
  }
  names.clear();
  for (Section const& entry : input.sections("detector")) {
    problem.detectors.push_back(read_detector(entry, names, problem, world));
  }
}

}  // namespace fluence::radiation
