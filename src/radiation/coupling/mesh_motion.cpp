#include "radiation/coupling/mesh_motion.hpp"

#include <fmt/format.h>

#include "core/threads.hpp"
#include "radiation/mesh/corners.hpp"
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
  constexpr std::size_t block = 4096;
  std::vector<std::size_t> found(count / block + 1, count);
  on_host_threads(found.size(), [&](std::size_t b) {
    for (std::size_t i = b * block; i < min((b + 1) * block, found[b]); ++i) {
      if (test(i)) found[b] = i;
    }
  });
  return std::ranges::min(found);
}

bool flows_alike(Vec3 before, Vec3 after, Quadrature const& quadrature) {
  auto const sign = [](double flow) { return (flow > 0 ? 1 : 0) - (flow < 0 ? 1 : 0); };
  if (before.x == after.x && before.y == after.y && before.z == after.z) return true;
  for (std::size_t angle = 0; angle < quadrature.size(); angle += 2) {
    Vec3 const direction = quadrature[angle].direction;
    if (sign(flow_through(direction, before)) != sign(flow_through(direction, after))) return false;
  }
  return true;
}

}  // namespace

NodeExchange::NodeExchange(Mesh const& mesh, Share const& share, NodePlaces places,
                           parallel::World const& world)
    : world_(world),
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
      if (!(norm(given(i)) < 1e26)) {
        throw InputError(
            {named_on_rank("the nodes", world_)},
            fmt::format("node {} is at {:g} {:g} {:g} cm", i, given(i).x, given(i).y, given(i).z),
            "keep it within 1e26 cm of the origin");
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

bool sweeps_alike(Domain const& before, Domain const& after, Quadrature const& quadrature) {
  std::size_t const changed = find_on_threads(before.sides.size(), [&](std::size_t s) {
    Side const& old = before.sides[s];
    Side const& now = after.sides[s];
    return old.across != now.across || !flows_alike(old.outer, now.outer, quadrature) ||
           !flows_alike(old.inner, now.inner, quadrature);
  });
  return changed == before.sides.size();
}

void keep_vertices(Domain& before, Domain& after, Mesh const& mesh) {
  before.vertices.ghost_volumes = std::move(after.vertices.ghost_volumes);
  after.vertices = std::move(before.vertices);
  for (std::uint32_t c = 0; c < after.corner_count(); ++c) {
    std::uint32_t const z = after.corners[c].zone;
    after.vertices.positions[after.vertices.of_corner[c]] =
        mesh.nodes[mesh.zones[after.mesh_zones[z]].nodes[c - after.zones[z].first_corner]];
  }
}

}  // namespace fluence::radiation
