#include "radiation/mesh/msh_planar.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/units.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation::msh {
namespace {

/// The share of the shortest edge by which rounding may move a node off a plane or an axis.
constexpr double rounding = 1e-4;

/// Of those that have a length, on all ranks.
double shortest_edge_of(Contents const& contents, parallel::World const& world) {
  std::array shortest{-infinity};  // negated
  for (Element const& element : contents.surfaces) {
    for (int k = 0; k < element.node_count; ++k) {
      double const length = norm(contents.nodes[element.nodes[k]].point -
                                 contents.nodes[element.nodes[(k + 1) % element.node_count]].point);
      if (length > 0) shortest[0] = max(shortest[0], -length);
    }
  }
  world.largest(shortest);
  return -shortest[0];
}

void put_on_axis(Contents& contents, double tolerance, Stream const& stream) {
  for (Element const& element : contents.surfaces) {
    for (int k = 0; k < element.node_count; ++k) {
      Node& node = contents.nodes[element.nodes[k]];
      if (std::abs(node.point.x) <= tolerance) node.point.x = 0;
      if (node.point.x >= 0) continue;
      stream.refuse_at(element.position,
                       fmt::format("node {} of element {} has a negative radius, x = {:g}",
                                   node.tag, element.tag, node.point.x),
                       "mesh only the half with x >= 0: in RZ, x is the radius and y the axis");
    }
  }
}

}  // namespace

bool is_planar(Contents const& contents, parallel::World const& world) {
  if (!world.all(contents.volumes.empty()) || world.all(contents.surfaces.empty())) return false;
  std::array reach{-infinity, -infinity};
  for (Element const& element : contents.surfaces) {
    for (int k = 0; k < element.node_count; ++k) {
      double const z = contents.nodes[element.nodes[k]].point.z;
      reach = {max(reach[0], -z), max(reach[1], z)};
    }
  }
  world.largest(reach);
  double const shortest = shortest_edge_of(contents, world);
  return shortest < infinity && reach[0] + reach[1] <= rounding * shortest;
}

void extrude(Contents& contents, Geometry geometry, Stream const& stream) {
  double const height = shortest_edge_of(contents, stream.world());
  stream.check_together([&] {
    if (geometry == Geometry::rz) put_on_axis(contents, rounding * height, stream);
    if (std::ranges::any_of(contents.nodes,
                            [](Node const& node) { return node.place >= no_node / 2; })) {
      stream.refuse_file("the mesh has 2^31 nodes or more", "make it coarser");
    }
  });
  std::vector<Node> nodes;
  nodes.reserve(2 * contents.nodes.size());
  for (auto const& [tag, point, place] : contents.nodes) {
    nodes.push_back({tag, {point.x, point.y, 0}, 2 * place});
    nodes.push_back({tag, {point.x, point.y, height}, 2 * place + 1});
  }
  contents.nodes = std::move(nodes);

  contents.volumes = std::exchange(contents.surfaces, std::exchange(contents.curves, {}));
  for (Element& element : contents.volumes) {
    // One that has collapsed further keeps a node twice, for which it is refused.
    while (element.node_count < 3) element.nodes[element.node_count++] = element.nodes[0];
    for (int k = 0; k < element.node_count; ++k) {
      element.nodes[k] *= 2;
      element.nodes[element.node_count + k] = element.nodes[k] + 1;
    }
    element.node_count *= 2;
  }
  for (Element& element : contents.surfaces) {
    std::uint32_t const from = 2 * element.nodes[0];
    std::uint32_t const to = 2 * element.nodes[1];
    element.nodes = {from, to, to + 1, from + 1};
    element.node_count = 4;
  }
  auto const raise = [](auto& by_key) {
    for (auto& [key, value] : std::exchange(by_key, {})) {
      if (key.first == 1 || key.first == 2) by_key[{key.first + 1, key.second}] = std::move(value);
    }
  };
  raise(contents.groups);
  raise(contents.names);
}

void flatten(Mesh& mesh, Share& share) {
  std::vector<std::uint32_t> places(mesh.nodes.size());
  std::uint32_t kept = 0;
  for (std::size_t node = 0; node < places.size(); ++node) {
    if (mesh.nodes[node].z != 0) continue;
    mesh.nodes[kept] = mesh.nodes[node];
    share.node_numbers[kept] = share.node_numbers[node];
    places[node] = kept++;
  }
  mesh.nodes.resize(kept);
  share.node_numbers.resize(kept);

  // A polygon's edge has the number of the face that stands on it, less this.
  auto const first_upright = [](Zone const& zone) { return zone.shape == Shape::prism ? 2 : 0; };
  for (NamedSet& boundary : mesh.boundaries) {
    for (FaceId& face : boundary.members) face -= first_upright(mesh.zones[zone_of(face)]);
  }
  for (Zone& zone : mesh.zones) {
    Zone flat{zone.shape == Shape::prism ? Shape::triangle : Shape::quadrilateral};
    flat.neighbours.fill(no_zone);
    for (int k = 0; k < corner_count(flat.shape); ++k) {
      flat.nodes[k] = places[zone.nodes[k]];
      flat.neighbours[k] = zone.neighbours[first_upright(zone) + k];
    }
    zone = flat;
  }
}

}  // namespace fluence::radiation::msh
