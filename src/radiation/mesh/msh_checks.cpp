#include "radiation/mesh/msh_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/contact.hpp"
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

/// Returns whether it had to be reversed.
bool orient_and_check(Mesh& mesh, std::uint32_t index, Origin const& origin) {
  Zone& zone = mesh.zones[index];
  auto const refuse = [&](std::string_view fault, std::string_view remedy) {
    Element const& element = origin.elements[index];
    origin.stream.refuse_at(element.position, fmt::format("element {} {}", element.tag, fault),
                            remedy);
  };

  int const corners = corner_count(zone.shape);
  for (int k = 1; k < corners; ++k) {
    if (std::count(zone.nodes.begin(), zone.nodes.begin() + k, zone.nodes[k]) > 0) {
      refuse(fmt::format("is degenerate: it has node {} twice", origin.node_tags[zone.nodes[k]]),
             "divide it into tetrahedra, pyramids and prisms");
    }
  }

  double size = 0;
  for (int k = 0; k < corners; ++k) {
    Vec3 const point = mesh.nodes[zone.nodes[k]];
    if (!(norm(point) <= farthest_node)) {
      refuse(fmt::format("is too large: its node {} is over {:g} cm from the origin",
                         origin.node_tags[zone.nodes[k]], farthest_node),
             check_unit);
    }
    size = max(size, norm(point - mesh.nodes[zone.nodes[0]]));
  }
  if (size < smallest_zone) {
    refuse(fmt::format("is degenerate: it is under {:g} cm across", smallest_zone), check_unit);
  }

  ZoneGeometry geometry = geometry_of(mesh, zone);
  bool const is_reversed = geometry.volume < 0;
  if (is_reversed) {
    reverse(zone);
    geometry = geometry_of(mesh, zone);
  }
  for (int k = 0; k < corners; ++k) {
    CornerGeometry const& corner = geometry.corners[k];
    double const noise = volume_noise(corner, mesh.nodes[zone.nodes[k]]);
    std::uint64_t const node = origin.node_tags[zone.nodes[k]];
    if (corner.volume < -noise) {
      refuse(fmt::format("is inverted: its corner at node {} has a volume of {:.3g} cm^3", node,
                         corner.volume),
             "list its nodes in Gmsh's order, or untangle the mesh");
    } else if (corner.volume <= noise) {
      refuse(fmt::format("is degenerate: its corner at node {} has no volume", node),
             "move its nodes apart, or mesh again");
    }
  }
  return is_reversed;
}

/// The message is "elements A and B are non-conforming: FAULT".
[[noreturn]] void refuse_pair(Origin const& origin, std::uint32_t a, std::uint32_t b,
                              std::string_view fault, std::string_view remedy) {
  Element const& first = origin.elements[min(a, b)];
  Element const& second = origin.elements[max(a, b)];
  origin.stream.refuse_at(
      second.position,
      fmt::format("elements {} and {} are non-conforming: {}", first.tag, second.tag, fault),
      remedy);
}

[[noreturn]] void refuse_clash(Clash const& clash, std::vector<bool> const& reversed,
                               Origin const& origin) {
  std::uint32_t const a = clash.zones[0];
  std::uint32_t const b = clash.zones[1];
  if (clash.kind == Clash::Kind::same_side && reversed[a] != reversed[b]) {
    Element const& element = origin.elements[reversed[a] ? a : b];
    origin.stream.refuse_at(element.position,
                            fmt::format("element {} is inverted: it is folded back over element {}",
                                        element.tag, origin.elements[reversed[a] ? b : a].tag),
                            "untangle the mesh");
  }
  std::string fault = "they overlap, on the same side of a face that they share";
  if (clash.kind == Clash::Kind::crowded) {
    fault = fmt::format("they share a face with a third, element {}",
                        origin.elements[clash.zones[2]].tag);
  } else if (clash.kind == Clash::Kind::twisted) {
    fault = "they join the four nodes of a face by different edges";
  }
  refuse_pair(origin, a, b, fault, "remove the misplaced element, or mesh again");
}

[[noreturn]] void refuse_contact(Mesh const& mesh, Contact contact, Origin const& origin) {
  if (contact.is_undecided) {
    Element const& element = origin.elements[contact.zone];
    origin.stream.refuse_at(
        element.position,
        fmt::format("element {} is one of too many that lie among thousands of exterior faces, so "
                    "they cannot be checked for overlaps",
                    element.tag),
        "mesh with fewer elements round one point or edge, and with fewer slivers");
  }
  FaceNodes const face = face_nodes(mesh, contact.face);
  Zone const& beyond = mesh.zones[contact.zone];
  double const close = 1e-5 * norm(mesh.nodes[face[1]] - mesh.nodes[face[0]]);
  std::string fault = "they overlap, or touch without sharing a whole face, as at a hanging node";
  for (std::uint32_t const node : face) {
    for (int k = 0; node != no_node && k < corner_count(beyond.shape); ++k) {
      std::uint32_t const other = beyond.nodes[k];
      if (other != node && norm(mesh.nodes[other] - mesh.nodes[node]) < close) {
        fault = fmt::format("their nodes {} and {} coincide but are not merged",
                            origin.node_tags[min(node, other)], origin.node_tags[max(node, other)]);
      }
    }
  }
  refuse_pair(origin, zone_of(contact.face), contact.zone, fault, make_conforming);
}

/// Whether a mesh whose nodes have been merged is as sound as one that needed no merging.
bool connect_merged(Mesh& mesh) {
  for (Zone const& zone : mesh.zones) {
    ZoneGeometry const geometry = geometry_of(mesh, zone);
    for (int k = 0; k < corner_count(zone.shape); ++k) {
      if (!(geometry.corners[k].volume > 0)) return false;
    }
  }
  if (connect(mesh)) return false;
  for (NamedSet const& boundary : mesh.boundaries) {
    for (FaceId const face : boundary.members) {
      if (mesh.zones[zone_of(face)].neighbours[face_of(face)] != no_zone) return false;
    }
  }
  return !find_split_quadrilateral(mesh) && !find_covered_face(mesh);
}

}  // namespace

void connect_checked(Mesh& mesh, Origin const& origin) {
  std::vector<bool> reversed(mesh.zones.size());
  for (std::uint32_t zone = 0; zone < mesh.zones.size(); ++zone) {
    reversed[zone] = orient_and_check(mesh, zone, origin);
  }
  if (std::optional const clash = connect(mesh)) refuse_clash(*clash, reversed, origin);
  if (std::optional const split = find_split_quadrilateral(mesh)) {
    refuse_pair(origin, zone_of(split->face), split->zone, "a quadrilateral face meets a triangle",
                "put a pyramid between them");
  }
}

void join_touching_zones(Mesh& mesh, Origin const& origin) {
  std::optional const contact = find_covered_face(mesh);
  if (!contact) return;
  Mesh joined = mesh;
  merge_coincident_nodes(joined);
  std::size_t const merged = mesh.nodes.size() - joined.nodes.size();
  if (merged == 0 || !connect_merged(joined)) refuse_contact(mesh, *contact, origin);
  mesh = std::move(joined);
  mesh.warnings.push_back(fmt::format(
      "{}: elements touch without sharing their nodes, so {} nodes are merged with others at the "
      "same points, and radiation crosses there",
      origin.stream.file(), merged));
}

}  // namespace fluence::radiation::msh
