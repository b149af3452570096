#include "radiation/mesh/share.hpp"

#include <algorithm>
#include <span>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/partition.hpp"

// Of the whole mesh, a rank keeps only one bit for each node, and only here.
namespace fluence::radiation {
namespace {

std::span<std::uint32_t> nodes_of(Zone& zone) {
  return std::span(zone.nodes).first(corner_count(zone.shape));
}

void mark_nodes(Zone zone, std::vector<bool>& marks) {
  for (std::uint32_t const node : nodes_of(zone)) marks[node] = true;
}

Share choose_share(WholeMesh const& whole, int rank, int ranks) {
  Partition const partition(whole, ranks);
  Share share{.rank = rank, .whole = whole.counts()};
  std::vector<bool> is_held(share.whole.nodes);
  for (std::uint32_t z = 0; z < share.whole.zones; ++z) {
    if (partition.owner(z) == rank) mark_nodes(whole.zone(z), is_held);
  }
  for (std::uint32_t z = 0; z < share.whole.zones; ++z) {
    Zone zone = whole.zone(z);
    if (std::ranges::none_of(nodes_of(zone), [&](auto node) -> bool { return is_held[node]; })) {
      continue;
    }
    share.zone_numbers.push_back(z);
    share.owners.push_back(partition.owner(z));
  }
  for (std::uint32_t const z : share.zone_numbers) mark_nodes(whole.zone(z), is_held);
  for (std::uint32_t node = 0; node < share.whole.nodes; ++node) {
    if (is_held[node]) share.node_numbers.push_back(node);
  }
  return share;
}

}  // namespace

std::pair<Mesh, Share> take_share(WholeMesh const& whole, int rank, int ranks) {
  Share share = choose_share(whole, rank, ranks);
  std::vector<std::uint32_t> const& nodes = share.node_numbers;
  Mesh mesh;
  mesh.nodes.reserve(nodes.size());
  for (std::uint32_t const node : nodes) mesh.nodes.push_back(whole.node(node));
  mesh.zones.reserve(share.zone_numbers.size());
  for (std::uint32_t const z : share.zone_numbers) {
    Zone& zone = mesh.zones.emplace_back(whole.zone(z));
    if (nodes.size() == share.whole.nodes) continue;
    for (auto& node : nodes_of(zone)) node = std::ranges::lower_bound(nodes, node) - nodes.begin();
  }
  connect(mesh);
  whole.name_sets(mesh, share.zone_numbers);
  mesh.warnings = whole.warnings();

  // Another rank's zone may only seem to be on the outside.
  for (NamedSet& faces : mesh.boundaries) {
    std::erase_if(faces.members, [&](FaceId face) { return !share.owns(zone_of(face)); });
  }
  return {std::move(mesh), std::move(share)};
}

}  // namespace fluence::radiation
