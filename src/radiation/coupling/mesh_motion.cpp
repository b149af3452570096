#include "radiation/coupling/mesh_motion.hpp"

#include <fmt/format.h>

#include "core/threads.hpp"
#include "radiation/domain/measures.hpp"
#include "radiation/domain/symmetry.hpp"
#include "radiation/mesh/topology.hpp"
#include "radiation/model/shared_fault.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {
namespace {

/// A node is placed by the rank of the last zone that has it. All ranks whose own zones have it
/// hold that zone. Lists those that are another's in `wanted`, and returns their ranks.
std::vector<int> placing_ranks(Mesh const& mesh, Share const& share,
                               std::vector<std::uint32_t>& wanted) {
  std::vector<int> ranks(mesh.nodes.size());
  for (std::size_t z = 0; z < mesh.zones.size(); ++z) {
    Zone const& zone = mesh.zones[z];
    for (int c = 0; c < corner_count(zone.shape); ++c) ranks[zone.nodes[c]] = share.owners[z];
  }
  for (std::uint32_t node = 0; node < ranks.size(); ++node) {
    if (ranks[node] != share.rank) wanted.push_back(node);
  }
  std::erase(ranks, share.rank);
  return ranks;
}

/// The first index below `count` for which a test holds, or `count`.
template <class Test>
std::size_t find_on_threads(std::size_t count, Test const& test) {
  constexpr std::size_t block = 1024;
  std::vector<std::size_t> found(count / block + 1, count);
  on_host_threads(found.size(), [&](std::size_t b) {
    for (std::size_t i = b * block; i < min((b + 1) * block, found[b]); ++i) {
      if (test(i)) found[b] = i;
    }
  });
  return std::ranges::min(found);
}

/// What to do about a node that cannot be there, or null.
char const* misplacement(Vec3 node, Geometry geometry) {
  if (!(norm(node) < 1e26)) return "keep it within 1e26 cm of the origin";
  if (is_curvilinear(geometry) && node.x < 0) return "keep its radius from being negative";
  int const dimensions = dimensions_of(geometry);
  bool const is_off = (dimensions < 3 && node.z != 0) || (dimensions < 2 && node.y != 0);
  return is_off ? "give 0 for the coordinates that this geometry lacks" : nullptr;
}

bool flows_alike(Vec3 before, Vec3 after, Quadrature const& quadrature) {
  if (before.x == after.x && before.y == after.y && before.z == after.z) return true;
  for (std::size_t angle = 0; angle < quadrature.size(); angle += 2) {
    double const old = flow_through(quadrature[angle].direction, before);
    double const now = flow_through(quadrature[angle].direction, after);
    if (old * now <= 0 && old != now) return false;
  }
  return true;
}

/// Returns whether the ordinates cross its faces as before.
bool remeasure_zone(Problem const& problem, std::uint32_t z, Domain& domain) {
  std::uint32_t const first = domain.corners[domain.zones[z].first_corner].first_side;
  std::uint32_t const end = domain.corners[domain.zones[z + 1].first_corner].first_side;
  std::array<Side, std::size_t{3} * most_corners> before;
  std::copy(&domain.sides[first], &domain.sides[first] + (end - first), before.begin());
  Mesh const& mesh = problem.mesh;
  measure_zone(mesh, ordered_geometry_of(mesh, mesh.zones[domain.mesh_zones[z]]), z, domain);

  // A face between two corners has exactly opposite areas in them, so the first speaks for both.
  for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
    for (auto s = domain.corners[c].first_side; s < domain.corners[c + 1].first_side; ++s) {
      Side const& now = domain.sides[s];
      Side const& old = before[s - first];
      if (now.across >= c && !flows_alike(old.outer, now.outer, problem.quadrature)) return false;
      if (now.mate >= c && !flows_alike(old.inner, now.inner, problem.quadrature)) return false;
    }
  }
  return true;
}

void move_vertices(Mesh const& mesh, Domain& domain) {
  Vertices& vertices = domain.vertices;
  for (std::uint32_t c = 0; c < domain.corner_count(); ++c) {
    std::uint32_t const z = domain.corners[c].zone;
    vertices.positions[vertices.of_corner[c]] =
        mesh.nodes[mesh.zones[domain.mesh_zones[z]].nodes[c - domain.zones[z].first_corner]];
  }
  std::ranges::transform(measure_ghosts(mesh, domain), vertices.ghost_volumes.begin(),
                         &GhostCorner::volume);
}

}  // namespace

NodeExchange::NodeExchange(Mesh const& mesh, Share const& share, NodePlaces places,
                           parallel::World const& world)
    : world_(world),
      geometry_(mesh.geometry),
      places_(std::move(places)),
      node_count_(mesh.nodes.size()),
      requests_(world, placing_ranks(mesh, share, wanted_)) {
  std::vector<std::uint32_t> const& numbers = share.node_numbers;
  for (std::uint32_t const node : wanted_) asked_.push_back(numbers[node]);
  asked_ = requests_.send(std::move(asked_));
  for (std::uint32_t& node : asked_)
    node = std::ranges::lower_bound(numbers, node) - numbers.begin();
}

std::vector<Vec3> NodeExchange::gather(std::vector<double> const& coordinates) const {
  auto const given = [&](std::size_t i) {
    return Vec3{coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]};
  };
  std::vector<Vec3> nodes(node_count_);
  double reach = 0;
  check_together(world_, [&] {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (places_[i] == no_node) continue;
      if (char const* const remedy = misplacement(given(i), geometry_)) {
        throw InputError(
            {named_on_rank("the nodes", world_)},
            fmt::format("node {} is at {:g} {:g} {:g} cm", i, given(i).x, given(i).y, given(i).z),
            remedy);
      }
      nodes[places_[i]] = given(i);
      reach = max(reach, norm(given(i)));
    }
  });

  // A node that only another rank's zone has may come from a rank that has itself just been told.
  for (int round = 0; round < 2 && world_.size() > 1; ++round) {
    std::vector<Vec3> answers(asked_.size());
    for (std::size_t i = 0; i < asked_.size(); ++i) answers[i] = nodes[asked_[i]];
    answers = requests_.answer(std::move(answers));
    for (std::size_t i = 0; i < wanted_.size(); ++i) nodes[wanted_[i]] = answers[i];
  }
  check_together(world_, [&] {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      double const apart = places_[i] == no_node ? 0 : norm(nodes[places_[i]] - given(i));
      if (apart <= 1e-9 * reach) continue;
      throw InputError({named_on_rank("the nodes", world_)},
                       fmt::format("node {} is {:.3g} cm from another that has its id", i, apart),
                       "give a node the same place on all ranks");
    }
  });
  return nodes;
}

std::optional<std::uint32_t> first_inverted_zone(Mesh const& mesh, Share const& share) {
  std::size_t const found = find_on_threads(mesh.zones.size(), [&](std::size_t z) {
    if (!share.owns(z)) return false;
    ZoneGeometry const geometry = geometry_of(mesh, mesh.zones[z]);
    return std::any_of(geometry.corners.begin(),
                       geometry.corners.begin() + corner_count(mesh.zones[z].shape),
                       [](CornerGeometry const& corner) { return !(corner.volume > 0); });
  });
  if (found == mesh.zones.size()) return std::nullopt;
  return std::count(share.owners.begin(), share.owners.begin() + found, share.rank);
}

bool remeasure(Problem const& problem, parallel::World const& world, Domain& domain) {
  domain.invariant = invariant_axes(problem, world);
  std::size_t const changed = find_on_threads(
      domain.zone_count(), [&](std::size_t z) { return !remeasure_zone(problem, z, domain); });
  if (!world.all(changed == domain.zone_count())) return false;
  measure_whole(problem, world, domain);
  move_vertices(problem.mesh, domain);
  return true;
}

}  // namespace fluence::radiation
