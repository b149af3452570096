#include "radiation/mesh/distribute.hpp"

#include <algorithm>

#include "parallel/all_to_all.hpp"

namespace fluence::radiation {
namespace {

struct NodeUser {
  std::uint32_t node = 0;
  int rank = 0;

  auto operator<=>(NodeUser const&) const = default;
};

template <class T>
void sort_and_deduplicate(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::vector<std::uint32_t> nodes_in(std::vector<ZoneRecord> const& zones) {
  std::vector<std::uint32_t> nodes;
  for (ZoneRecord const& zone : zones) {
    nodes.insert(nodes.end(), zone.corner_nodes().begin(), zone.corner_nodes().end());
  }
  sort_and_deduplicate(nodes);
  nodes.shrink_to_fit();
  return nodes;
}

/// The other ranks that use this one's nodes, in order. Each node has a rank that all who use it
/// report to, and that tells them of each other.
std::vector<NodeUser> other_users(std::vector<ZoneRecord> const& own,
                                  parallel::World const& world) {
  parallel::Outbox<NodeUser> reports;
  for (std::uint32_t const node : nodes_in(own)) {
    reports.add(parallel::rank_of_key(node, world), {node, world.rank()});
  }
  std::vector<NodeUser> users = std::move(reports).send(world);
  std::sort(users.begin(), users.end());

  parallel::Outbox<NodeUser> replies;
  for (auto first = users.begin(), end = first; first != users.end(); first = end) {
    while (end != users.end() && end->node == first->node) ++end;
    for (auto to = first; to != end; ++to) {
      for (auto other = first; other != end; ++other) {
        if (other != to) replies.add(to->rank, *other);
      }
    }
  }
  users = std::move(replies).send(world);
  std::sort(users.begin(), users.end());
  return users;
}

std::vector<ZoneRecord> ghosts_for(std::vector<ZoneRecord> const& own,
                                   parallel::World const& world) {
  std::vector<NodeUser> const users = other_users(own, world);
  parallel::Outbox<ZoneRecord> copies;
  std::vector<int> ranks;
  for (ZoneRecord const& zone : own) {
    ranks.clear();
    for (std::uint32_t const node : zone.corner_nodes()) {
      auto user = std::lower_bound(users.begin(), users.end(), NodeUser{node, 0});
      for (; user != users.end() && user->node == node; ++user) ranks.push_back(user->rank);
    }
    sort_and_deduplicate(ranks);
    for (int const rank : ranks) copies.add(rank, zone);
  }
  return std::move(copies).send(world);
}

}  // namespace

std::vector<ZoneRecord> block_of(WholeMesh const& whole, parallel::Ranks ranks) {
  std::uint32_t const first = ranks.block_start(whole.counts().zones, ranks.rank());
  std::vector<ZoneRecord> block(ranks.block_start(whole.counts().zones, ranks.rank() + 1) - first);
  for (std::uint32_t i = 0; i < block.size(); ++i) {
    Zone const zone = whole.zone(first + i);
    block[i] = {first + i, 0, zone.shape, zone.nodes, {}, whole.site(first + i)};
    for (int c = 0; c < corner_count(zone.shape); ++c)
      block[i].points[c] = whole.node(zone.nodes[c]);
  }
  return block;
}

ZoneSite site_of(ZoneRecord const& zone) {
  std::uint32_t const corners = corner_count(zone.shape);
  ZoneSite site{zone.site, zone.points[0], zone.points[0], zone.number,
                zone.origin.is_repeat ? 0 : corners};
  for (Vec3 const point : std::span(zone.points).first(corners)) {
    site.low = {min(site.low.x, point.x), min(site.low.y, point.y), min(site.low.z, point.z)};
    site.high = {max(site.high.x, point.x), max(site.high.y, point.y), max(site.high.z, point.z)};
  }
  return site;
}

std::vector<ZoneRecord> send_to_owners(std::vector<ZoneRecord> zones, PartitionCosts const& costs,
                                       parallel::World const& world) {
  if (world.size() == 1) return zones;
  std::vector<ZoneSite> sites(zones.size());
  std::ranges::transform(zones, sites.begin(), site_of);
  std::vector<int> const owners = partition(sites, world.size(), costs, world).owners;
  for (std::size_t i = 0; i < zones.size(); ++i) zones[i].owner = owners[i];
  return parallel::AllToAll(world, owners).send(std::move(zones));
}

std::vector<ZoneRecord> with_ghosts(std::vector<ZoneRecord> own, parallel::World const& world) {
  add_zones(world.size() > 1 ? ghosts_for(own, world) : std::vector<ZoneRecord>{}, own);
  return own;
}

void add_zones(std::vector<ZoneRecord> const& more, std::vector<ZoneRecord>& zones) {
  zones.insert(zones.end(), more.begin(), more.end());
  if (!std::ranges::is_sorted(zones, {}, &ZoneRecord::number)) {
    std::ranges::sort(zones, {}, &ZoneRecord::number);
  }
  auto const is_same = [](ZoneRecord const& a, ZoneRecord const& b) {
    return a.number == b.number;
  };
  zones.erase(std::unique(zones.begin(), zones.end(), is_same), zones.end());
}

std::pair<Mesh, Share> assemble(std::vector<ZoneRecord> const& zones, int rank) {
  Share share{.rank = rank, .node_numbers = nodes_in(zones), .whole = {}};
  std::vector<std::uint32_t> const& nodes = share.node_numbers;
  Mesh mesh;
  mesh.nodes.resize(nodes.size());
  mesh.zones.reserve(zones.size());
  for (ZoneRecord const& record : zones) {
    share.owners.push_back(record.owner);
    share.zone_numbers.push_back(record.number);
    share.sites.push_back(record.site);
    Zone& zone = mesh.zones.emplace_back(Zone{record.shape});
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      std::uint32_t const node = record.nodes[c];
      zone.nodes[c] = nodes.back() + 1 == nodes.size()
                          ? node
                          : std::ranges::lower_bound(nodes, node) - nodes.begin();
      mesh.nodes[zone.nodes[c]] = record.points[c];
    }
  }
  return {std::move(mesh), std::move(share)};
}

}  // namespace fluence::radiation
