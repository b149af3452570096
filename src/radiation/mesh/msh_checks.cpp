#include "radiation/mesh/msh_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/repair.hpp"

namespace fluence::radiation::msh {
namespace {

constexpr std::string_view make_conforming =
    "make the volumes share their surfaces, as with Gmsh's Coherence or BooleanFragments, and mesh "
    "them again";
constexpr std::string_view check_unit = "check its coordinates and their unit";

// In cm. The sweep takes the eighth power of a zone's size, which these keep within range.
constexpr double farthest_node = 1e30;
constexpr double smallest_zone = 1e-30;

/// The volume that rounding the coordinates could give to a corner that is really flat.
double volume_noise(CornerGeometry const& corner, Vec3 node) {
  double area = 0;
  for (int k = 0; k < corner.degree; ++k) area += norm(corner.sides[k].outer);
  return 4 * std::numeric_limits<double>::epsilon() * area * (norm(node) + std::sqrt(area));
}

/// The message is "elements A and B are non-conforming: FAULT".
[[noreturn]] void refuse_pair(Stream const& stream, ZoneOrigin const& a, ZoneOrigin const& b,
                              std::string_view fault, std::string_view remedy) {
  ZoneOrigin const& first = a.position < b.position ? a : b;
  ZoneOrigin const& second = a.position < b.position ? b : a;
  stream.refuse_at(
      second.position,
      fmt::format("elements {} and {} are non-conforming: {}", first.tag, second.tag, fault),
      remedy);
}

[[noreturn]] void refuse_clash(Clash const& clash, std::vector<ZoneOrigin> const& origins,
                               Stream const& stream) {
  ZoneOrigin const& a = origins[clash.zones[0]];
  ZoneOrigin const& b = origins[clash.zones[1]];
  if (clash.kind == Clash::Kind::same_side && a.is_reversed != b.is_reversed) {
    ZoneOrigin const& folded = a.is_reversed ? a : b;
    stream.refuse_at(folded.position,
                     fmt::format("element {} is inverted: it is folded back over element {}",
                                 folded.tag, a.is_reversed ? b.tag : a.tag),
                     "untangle the mesh");
  }
  std::string fault = "they overlap, on the same side of a face that they share";
  if (clash.kind == Clash::Kind::crowded) {
    fault = fmt::format("they share a face with a third, element {}", origins[clash.zones[2]].tag);
  } else if (clash.kind == Clash::Kind::twisted) {
    fault = "they join the four nodes of a face by different edges";
  }
  refuse_pair(stream, a, b, fault, "remove the misplaced element, or mesh again");
}

[[noreturn]] void refuse_zone(ZoneRecord const& zone, Stream const& stream, std::string_view fault,
                              std::string_view remedy) {
  stream.refuse_at(zone.origin.position, fmt::format("element {} {}", zone.origin.tag, fault),
                   remedy);
}

void check_nodes(ZoneRecord const& zone, Stream const& stream) {
  int const corners = corner_count(zone.shape);
  auto const& tags = zone.origin.node_tags;
  for (int k = 1; k < corners; ++k) {
    if (std::count(zone.nodes.begin(), zone.nodes.begin() + k, zone.nodes[k]) == 0) continue;
    refuse_zone(zone, stream, fmt::format("is degenerate: it has node {} twice", tags[k]),
                "divide it into tetrahedra, pyramids and prisms");
  }
  double size = 0;
  for (int k = 0; k < corners; ++k) {
    if (!(norm(zone.points[k]) <= farthest_node)) {
      refuse_zone(zone, stream,
                  fmt::format("is too large: its node {} is over {:g} cm from the origin", tags[k],
                              farthest_node),
                  check_unit);
    }
    size = max(size, norm(zone.points[k] - zone.points[0]));
  }
  if (size >= smallest_zone) return;
  refuse_zone(zone, stream, fmt::format("is degenerate: it is under {:g} cm across", smallest_zone),
              check_unit);
}

}  // namespace

void orient_and_check(ZoneRecord& record, Stream const& stream) {
  check_nodes(record, stream);
  Mesh alone;
  alone.nodes.assign(record.points.begin(), record.points.end());
  Zone zone{record.shape};
  std::iota(zone.nodes.begin(), zone.nodes.end(), 0);
  ZoneGeometry geometry = geometry_of(alone, zone);
  if (geometry.volume < 0) {
    reverse(zone);
    geometry = geometry_of(alone, zone);
    ZoneRecord const given = record;
    record.origin.is_reversed = true;
    for (int k = 0; k < most_corners; ++k) {
      record.nodes[k] = given.nodes[zone.nodes[k]];
      record.points[k] = given.points[zone.nodes[k]];
      record.origin.node_tags[k] = given.origin.node_tags[zone.nodes[k]];
    }
  }
  for (int k = 0; k < corner_count(zone.shape); ++k) {
    CornerGeometry const& corner = geometry.corners[k];
    double const noise = volume_noise(corner, record.points[k]);
    std::uint64_t const node = record.origin.node_tags[k];
    if (corner.volume < -noise) {
      refuse_zone(record, stream,
                  fmt::format("is inverted: its corner at node {} has a volume of {:.3g} cm^3",
                              node, corner.volume),
                  "list its nodes in Gmsh's order, or untangle the mesh");
    } else if (corner.volume <= noise) {
      refuse_zone(record, stream,
                  fmt::format("is degenerate: its corner at node {} has no volume", node),
                  "move its nodes apart, or mesh again");
    }
  }
}

Piece::Piece(std::vector<ZoneRecord> const& records, int rank) : origins(records.size()) {
  std::tie(mesh, share) = assemble(records, rank);
  std::ranges::transform(records, origins.begin(), &ZoneRecord::origin);
}

void Piece::connect_checked(Stream const& stream) {
  if (std::optional const clash = connect(mesh)) refuse_clash(*clash, origins, stream);
  if (std::optional const split = find_split_quadrilateral(mesh)) {
    refuse_pair(stream, origins[zone_of(split->face)], origins[split->zone],
                "a quadrilateral face meets a triangle", "put a pyramid between them");
  }
}

void Piece::refuse_contact(Contact contact, Stream const& stream) const {
  ZoneOrigin const& near = origins[zone_of(contact.face)];
  ZoneOrigin const& far = origins[contact.zone];
  if (contact.is_undecided) {
    stream.refuse_at(
        far.position,
        fmt::format("element {} is one of too many that lie among thousands of exterior faces, so "
                    "they cannot be checked for overlaps",
                    far.tag),
        "mesh with fewer elements round one point or edge, and with fewer slivers");
  }
  FaceNodes const face = face_nodes(mesh, contact.face);
  FaceCorners const& corners =
      face_corners(mesh.zones[zone_of(contact.face)].shape, face_of(contact.face));
  Zone const& beyond = mesh.zones[contact.zone];
  double const close = 1e-5 * norm(mesh.nodes[face[1]] - mesh.nodes[face[0]]);
  std::string fault = "they overlap, or touch without sharing a whole face, as at a hanging node";
  for (int i = 0; i < corners.count; ++i) {
    for (int k = 0; k < corner_count(beyond.shape); ++k) {
      std::uint32_t const other = beyond.nodes[k];
      if (other == face[i] || norm(mesh.nodes[other] - mesh.nodes[face[i]]) >= close) continue;
      std::array tags{near.node_tags[corners.corners[i]], far.node_tags[k]};
      if (other < face[i]) std::swap(tags[0], tags[1]);
      fault = fmt::format("their nodes {} and {} coincide but are not merged", tags[0], tags[1]);
    }
  }
  refuse_pair(stream, near, far, fault, make_conforming);
}

}  // namespace fluence::radiation::msh
