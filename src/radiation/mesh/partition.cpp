#include "radiation/mesh/partition.hpp"

#include <metis.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

// METIS only ever bisects here. Left to recurse by itself on a small mesh, it can empty a part, and
// then complains on standard output.
namespace fluence::radiation {
namespace {

/// Some zones and the faces between them, as METIS takes a graph.
struct Graph {
  std::vector<idx_t> weights;
  std::vector<idx_t> starts{0};  ///< of each vertex's run in `neighbours`, and one for the end
  std::vector<idx_t> neighbours;
};

/// The side of each vertex, 0 or 1. The sides' weights are in proportion to `parts`.
std::vector<idx_t> bisect(Graph& graph, std::array<int, 2> parts) {
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = 1;

  auto vertices = static_cast<idx_t>(graph.weights.size());
  idx_t constraints = 1;
  idx_t two = 2;
  idx_t cut = 0;
  real_t const share = static_cast<real_t>(parts[0]) / static_cast<real_t>(parts[0] + parts[1]);
  std::array<real_t, 2> shares{share, 1 - share};
  std::vector<idx_t> sides(graph.weights.size());
  int const status = METIS_PartGraphRecursive(
      &vertices, &constraints, graph.starts.data(), graph.neighbours.data(), graph.weights.data(),
      nullptr, nullptr, &two, shares.data(), nullptr, options.data(), &cut, sides.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) throw std::runtime_error("METIS could not partition the mesh");
  return sides;
}

/// The vertices that are not on `side`, nearest to it first.
std::vector<idx_t> by_distance_from(idx_t side, Graph const& graph,
                                    std::vector<idx_t> const& sides) {
  auto const vertices = static_cast<idx_t>(sides.size());
  std::vector<idx_t> order;
  std::vector<bool> seen(sides.size());
  auto const visit = [&](idx_t vertex) {
    if (!seen[vertex]) order.push_back(vertex);
    seen[vertex] = true;
  };
  for (idx_t vertex = 0; vertex < vertices; ++vertex) {
    if (sides[vertex] == side) visit(vertex);
  }
  idx_t unreached = 0;
  for (std::size_t next = 0; order.size() < sides.size(); ++next) {
    while (next == order.size()) visit(unreached++);
    for (idx_t k = graph.starts[order[next]]; k < graph.starts[order[next] + 1]; ++k) {
      visit(graph.neighbours[k]);
    }
  }
  std::erase_if(order, [&](idx_t vertex) { return sides[vertex] == side; });
  return order;
}

/// Moves vertices to `side` if it has fewer than it has parts, or is clearly too light. METIS
/// leaves small and disconnected graphs so.
void fill(idx_t side, Graph const& graph, std::array<int, 2> parts, std::vector<idx_t>& sides) {
  double const total = std::accumulate(graph.weights.begin(), graph.weights.end(), 0.0);
  double const target = total * parts[side] / (parts[0] + parts[1]);
  double weight = 0;
  std::array<int, 2> counts{};
  for (std::size_t vertex = 0; vertex < sides.size(); ++vertex) {
    ++counts[sides[vertex]];
    if (sides[vertex] == side) weight += graph.weights[vertex];
  }
  if (counts[side] >= parts[side] && weight >= 0.99 * target) return;

  idx_t const other = 1 - side;
  for (idx_t const vertex : by_distance_from(side, graph, sides)) {
    bool const wanted = counts[side] < parts[side] || weight + 0.5 * graph.weights[vertex] < target;
    if (!wanted || counts[other] <= parts[other]) break;
    sides[vertex] = side;
    weight += graph.weights[vertex];
    ++counts[side];
    --counts[other];
  }
}

class Partitioner {
 public:
  explicit Partitioner(Mesh const& mesh)
      : mesh_(mesh), owners_(mesh.zones.size()), vertices_(mesh.zones.size()) {}

  /// Shares `zones`, which are all that the part `first` owns, among `parts` parts from that one
  /// on.
  void divide(std::vector<std::uint32_t> const& zones, int first, int parts) {
    if (parts <= 1) return;
    std::array const shares{parts / 2, parts - parts / 2};
    std::vector<idx_t> const sides = sides_of(zones, first, shares);
    std::array<std::vector<std::uint32_t>, 2> halves;
    for (std::size_t k = 0; k < zones.size(); ++k) halves[sides[k]].push_back(zones[k]);
    for (std::uint32_t const zone : halves[1]) owners_[zone] = first + shares[0];
    divide(halves[0], first, shares[0]);
    divide(halves[1], first + shares[0], shares[1]);
  }

  std::vector<int> const& owners() const { return owners_; }

 private:
  std::vector<idx_t> sides_of(std::vector<std::uint32_t> const& zones, int owner,
                              std::array<int, 2> parts) {
    Graph graph = graph_of(zones, owner);
    std::vector<idx_t> sides = bisect(graph, parts);
    for (idx_t const side : {0, 1}) fill(side, graph, parts, sides);
    return sides;
  }

  Graph graph_of(std::vector<std::uint32_t> const& zones, int owner) {
    for (std::size_t k = 0; k < zones.size(); ++k) vertices_[zones[k]] = static_cast<idx_t>(k);
    Graph graph;
    graph.neighbours.reserve(most_faces * zones.size());
    for (std::uint32_t const index : zones) {
      Zone const& zone = mesh_.zones[index];
      for (int face = 0; face < face_count(zone.shape); ++face) {
        std::uint32_t const beyond = zone.neighbours[face];
        if (beyond == no_zone || owners_[beyond] != owner) continue;
        // Two zones can share two faces, and METIS takes no repeated edge.
        if (std::count(zone.neighbours.begin(), zone.neighbours.begin() + face, beyond) == 0) {
          graph.neighbours.push_back(vertices_[beyond]);
        }
      }
      graph.weights.push_back(corner_count(zone.shape));
      graph.starts.push_back(static_cast<idx_t>(graph.neighbours.size()));
    }
    return graph;
  }

  Mesh const& mesh_;
  std::vector<int> owners_;
  std::vector<idx_t> vertices_;  ///< each zone's number in the graph being built
};

}  // namespace

std::vector<int> partition(Mesh const& mesh, int parts) {
  std::vector<std::uint32_t> zones(mesh.zones.size());
  std::iota(zones.begin(), zones.end(), 0);
  Partitioner partitioner(mesh);
  partitioner.divide(zones, 0, std::min(parts, static_cast<int>(zones.size())));
  return partitioner.owners();
}

}  // namespace fluence::radiation
