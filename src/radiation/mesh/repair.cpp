#include "radiation/mesh/repair.hpp"

#include <algorithm>
#include <limits>

#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

using NodeLoop = std::vector<std::uint32_t>;

/// The faces that still have an area, each from its lowest node, in ascending order.
std::vector<NodeLoop> open_faces(Zone const& zone) {
  std::vector<NodeLoop> loops;
  for (int face = 0; face < face_count(zone.shape); ++face) {
    auto const& [count, corners] = face_corners(zone.shape, face);
    NodeLoop loop;
    for (int k = 0; k < count; ++k) {
      std::uint32_t const node = zone.nodes[corners[k]];
      if (node != zone.nodes[corners[(k + 1) % count]]) loop.push_back(node);
    }
    if (loop.size() < 3) continue;
    std::rotate(loop.begin(), std::ranges::min_element(loop), loop.end());
    loops.push_back(loop);
  }
  std::sort(loops.begin(), loops.end());
  return loops;
}

}  // namespace

double shortest_edge(Mesh const& mesh) {
  double shortest = std::numeric_limits<double>::infinity();
  for (Zone const& zone : mesh.zones) {
    for (int face = 0; face < face_count(zone.shape); ++face) {
      auto const& [count, corners] = face_corners(zone.shape, face);
      for (int k = 0; k < count; ++k) {
        shortest = min(shortest, norm(mesh.nodes[zone.nodes[corners[k]]] -
                                      mesh.nodes[zone.nodes[corners[(k + 1) % count]]]));
      }
    }
  }
  return shortest;
}

std::vector<std::uint32_t> find_coincident(std::vector<Vec3> const& nodes, double tolerance) {
  // Along a direction that no mesh is aligned with, nodes that coincide come out side by side.
  Vec3 const direction = unit(Vec3{1, std::sqrt(2.0), std::cbrt(5.0)});
  constexpr int most_compared = 100;
  std::vector<std::pair<double, std::uint32_t>> order;
  order.reserve(nodes.size());
  for (std::uint32_t k = 0; k < nodes.size(); ++k) order.emplace_back(dot(nodes[k], direction), k);
  std::sort(order.begin(), order.end());

  std::vector<std::uint32_t> kept(nodes.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    auto const [height, node] = order[k];
    kept[node] = node;
    for (std::size_t back = 1; back <= min<std::size_t>(k, most_compared); ++back) {
      auto const [other_height, other] = order[k - back];
      if (height - other_height > tolerance) break;
      if (norm(nodes[node] - nodes[kept[other]]) <= tolerance) kept[node] = kept[other];
    }
  }
  return kept;
}

void reverse(Zone& zone) {
  auto& nodes = zone.nodes;
  bool const has_square_base = zone.shape == Shape::pyramid || zone.shape == Shape::hexahedron;
  std::swap(nodes[1], nodes[has_square_base ? 3 : 2]);
  if (zone.shape == Shape::prism) std::swap(nodes[4], nodes[5]);
  if (zone.shape == Shape::hexahedron) std::swap(nodes[5], nodes[7]);
}

Zone uncollapsed(Zone const& zone) {
  auto nodes = zone.nodes;
  int count = 0;
  for (int k = 0; k < corner_count(zone.shape); ++k) {
    if (std::count(nodes.begin(), nodes.begin() + count, nodes[k]) == 0) nodes[count++] = nodes[k];
  }
  if (count == corner_count(zone.shape) || count < 4 || count > 6) return zone;

  // Face 0 of each simpler shape is its base, and each has one order of nodes for a given base.
  Zone simpler{shape_with_corners(count)};
  std::vector const faces = open_faces(zone);
  FaceCorners const& base = face_corners(simpler.shape, 0);
  auto const face = std::ranges::find_if(
      faces, [&](NodeLoop const& loop) { return std::ssize(loop) == base.count; });
  if (face == faces.end()) return zone;
  NodeLoop rest(nodes.begin(), nodes.begin() + count);
  for (int k = 0; k < base.count; ++k) {
    simpler.nodes[base.corners[k]] = (*face)[k];
    if (std::erase(rest, (*face)[k]) == 0) return zone;
  }
  std::sort(rest.begin(), rest.end());
  do {
    std::copy(rest.begin(), rest.end(), simpler.nodes.begin() + base.count);
    if (open_faces(simpler) == faces) return simpler;
  } while (std::next_permutation(rest.begin(), rest.end()));
  return zone;
}

}  // namespace fluence::radiation
