#include "radiation/problem/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/problem/phase_space.hpp"

namespace fluence::radiation {
namespace {

bool is_below(Vec3 low, Vec3 high) { return low.x <= high.x && low.y <= high.y && low.z <= high.z; }

bool holds(Region::Round const& round, Vec3 point, double rounding) {
  Vec3 offset = point - round.start;
  if (round.end) {
    Vec3 const axis = unit(*round.end - round.start);
    double const along = dot(offset, axis);
    if (along < -rounding || along > norm(*round.end - round.start) + rounding) return false;
    offset = offset - along * axis;
  }
  return norm(offset) >= round.inner_radius - rounding && norm(offset) <= round.radius + rounding;
}

Region::Round read_round(io::Section const& shape, Geometry geometry) {
  auto const point = [&](char const* key) {
    Vec3 const given = read_point(shape, key, geometry);
    if (geometry == Geometry::rz && given.z != 0)
      shape.refuse(key, "is not in the plane of r and z", R"(write "r z cm")");
    if (geometry == Geometry::spherical && norm(given) > 0) {
      shape.refuse(key, "is off the centre of a sphere", "give only radius and inner_radius");
    }
    return given;
  };
  constexpr auto length = io::Dimension::length;
  Region::Round round{{}, {}, 0, shape.quantity("radius", length, "cm")};
  if (shape.has("inner_radius")) round.inner_radius = shape.quantity("inner_radius", length, "cm");
  if (round.inner_radius < 0)
    shape.refuse("inner_radius", "is negative", "leave it out for a solid");
  if (round.radius <= round.inner_radius) {
    shape.refuse("radius", "leaves no room", "make it positive, and larger than any inner_radius");
  }
  if (!shape.has("from") && !shape.has("to")) {
    if (shape.has("centre")) round.start = point("centre");
    return round;
  }
  if (shape.has("centre")) {
    shape.refuse("centre", "comes with a cylinder's ends",
                 "give centre for a sphere, or from and to");
  }
  round.start = point("from");
  round.end = point("to");
  if (!(norm(*round.end - round.start) > 0)) {
    shape.refuse("to", "is the same point as from", "give the two ends of the cylinder's axis");
  }
  return round;
}

Region::Box read_corners(io::Section const& shape, Geometry geometry) {
  Region::Box const box{read_point(shape, "min", geometry), read_point(shape, "max", geometry)};
  if (!is_below(box.min, box.max)) {
    shape.refuse("max", "is below min along an axis", "give the box's highest x, y and z");
  }
  return box;
}

/// A box with no thickness holds the faces that lie in its plane, but for rounding.
bool holds(Region::Box const& box, Mesh const& mesh, FaceId face) {
  FaceNodes const nodes = face_nodes(mesh, face);
  int const count = face_corners(mesh.zones[zone_of(face)].shape, face_of(face)).count;
  Vec3 centre;
  for (int k = 0; k < count; ++k) centre = centre + (1.0 / count) * mesh.nodes[nodes[k]];
  Vec3 const rounding = 1e-12 * (norm(centre) + norm(mesh.nodes[nodes[0]])) * Vec3{1, 1, 1};
  return is_below(box.min, centre + rounding) && is_below(centre - rounding, box.max);
}

}  // namespace

Region read_region(io::Section const& entry, Geometry geometry) {
  entry.set_default("region", "all");
  if (entry.kind("region") != io::Kind::table) {
    constexpr char const* remedy =
        R"(write "all", a mesh region's name, or { min = "0 0 0 cm", max = "1 1 1 cm" })";
    if (entry.kind("region") == io::Kind::list) entry.refuse("region", "is a list", remedy);
    return {entry.texts("region", remedy)[0]};
  }
  io::Section const shape = entry.section("region");
  shape.allow({"min", "max", "centre", "from", "to", "radius", "inner_radius"});
  if (!shape.has("min") && !shape.has("max")) return {{}, {}, read_round(shape, geometry)};
  for (std::string const& key : shape.keys()) {
    if (key == "min" || key == "max") continue;
    shape.refuse(key, "comes with a box's corners", "give one shape in each entry");
  }
  return {{}, read_corners(shape, geometry)};
}

void add_boxed_boundaries(io::Section const& mesh_input, parallel::World const& world,
                          Problem& problem) {
  if (!mesh_input.has("boundaries")) return;
  io::Section const input = mesh_input.section("boundaries");
  Mesh& mesh = problem.mesh;
  std::vector<FaceId> const exterior = exterior_faces(mesh);
  for (std::string const& name : input.keys()) {
    if (name == "default" || std::ranges::count(mesh.boundaries, name, &NamedSet::name) > 0) {
      input.refuse(name, "is already the name of a boundary", "choose another");
    }
    input.section(name).allow({"min", "max"});
    Region::Box const box = read_corners(input.section(name), mesh.geometry);
    NamedSet& set = mesh.boundaries.emplace_back(NamedSet{name, {}});
    for (FaceId const face : exterior) {
      if (problem.share.owns(zone_of(face)) && !is_on_axis(mesh, face) && holds(box, mesh, face))
        set.members.push_back(face);
    }
    if (world.all(set.members.empty())) {
      input.refuse(name, "holds the centre of no face on the outside of the mesh",
                   "move or widen it");
    }
  }
}

std::vector<std::uint32_t> ZoneFinder::zones_in(Region const& region, io::Section const& entry) {
  std::vector<std::uint32_t> zones;
  // The mesh may have a region of the user's that is named ALL.
  bool const is_named = std::ranges::count(mesh_.regions, region.name, &NamedSet::name) > 0;
  if (region.box || region.round) {
    zones = zones_in_shape(region);
  } else if (region.name == "all" || (!is_named && entry.is("region", "all"))) {
    zones.resize(mesh_.zones.size());
    std::iota(zones.begin(), zones.end(), 0);
  } else {
    zones = find_set(mesh_.regions, region.name, "regions", "all", entry, "region").members;
  }
  return zones;
}

std::vector<std::uint32_t> ZoneFinder::zones_in_shape(Region const& region) {
  if (centroids_.empty()) {
    centroids_.reserve(mesh_.zones.size());
    for (Zone const& zone : mesh_.zones) {
      Vec3 const centre = geometry_of(mesh_, zone).centre;
      Vec3 reach;
      for (int corner = 0; corner < corner_count(zone.shape); ++corner) {
        Vec3 const node = mesh_.nodes[zone.nodes[corner]];
        reach = reach + Vec3{std::abs(node.x), std::abs(node.y), std::abs(node.z)};
      }
      centroids_.push_back({centre, 1e-14 * reach});
    }
  }
  std::vector<std::uint32_t> zones;
  for (std::uint32_t zone = 0; zone < centroids_.size(); ++zone) {
    auto const [point, rounding] = centroids_[zone];
    if (region.round ? holds(*region.round, point, norm(rounding))
                     : is_below(region.box->min, point + rounding) &&
                           is_below(point - rounding, region.box->max)) {
      zones.push_back(zone);
    }
  }
  return zones;
}

NamedSet const& find_set(std::vector<NamedSet> const& sets, std::string const& name,
                         std::string_view kinds, std::string const& keyword,
                         io::Section const& input, std::string const& key) {
  std::vector<std::string> names{keyword};
  for (NamedSet const& set : sets) {
    if (set.name == name) return set;
    names.push_back(set.name);
  }
  std::string const choices = fmt::format("use one of \"{}\"", fmt::join(names, "\", \""));
  input.refuse(key, fmt::format("names none of the mesh's {}", kinds),
               suggest(name, names, choices));
}

}  // namespace fluence::radiation
