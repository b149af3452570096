#include "radiation/acceleration/multigrid/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <compare>
#include <cstring>
#include <map>

#include "exec/device.hpp"
#include "radiation/acceleration/multigrid/aggregation.hpp"

namespace fluence::radiation {
namespace {

/// A node's name on all ranks.
struct NodeId {
  int rank = 0;
  std::uint32_t index = nowhere;

  auto operator<=>(NodeId const&) const = default;
};

template <class T>
using ByRank = std::map<int, std::vector<T>>;

/// Sends a list, which may be empty, to each of some ranks, and receives one from each.
template <class T>
ByRank<T> exchange_lists(ByRank<T> const& lists) {
  constexpr std::size_t word_bytes = sizeof(std::uint32_t);
  constexpr std::size_t width = sizeof(T) / word_bytes;
  parallel::MessagesByRank messages;
  for (auto const& [rank, list] : lists) {
    std::vector<std::uint32_t>& words = messages[rank];
    words.resize(1 + width * list.size(), list.size());
    if (!list.empty()) std::memcpy(&words[1], list.data(), sizeof(T) * list.size());
  }
  std::vector<std::uint32_t> const words = parallel::exchange_messages(messages);
  ByRank<T> received;
  std::uint32_t const* next = words.data();
  for (auto const& [rank, sent] : lists) {
    std::vector<T>& list = received[rank];
    list.resize(*next++);
    if (!list.empty()) std::memcpy(static_cast<void*>(list.data()), next, sizeof(T) * list.size());
    next += width * list.size();
  }
  return received;
}

/// Appends what the other ranks pick for this one, where messages go both ways between ranks.
template <class T>
void append_received(MessagePattern const& pattern, std::vector<T>& values) {
  ByRank<T> lists;
  auto pick = pattern.picks.begin();
  for (auto const& [rank, items] : pattern.to) {
    for (std::uint32_t i = 0; i < items; ++i) lists[rank].push_back(values[*pick++]);
  }
  for (auto const& [rank, list] : exchange_lists(lists)) {
    values.insert(values.end(), list.begin(), list.end());
  }
}

void set_picks(MessagePattern& pattern, ByRank<std::uint32_t> const& picks) {
  for (auto const& [rank, list] : picks) {
    if (!list.empty()) pattern.to.push_back({rank, static_cast<std::uint32_t>(list.size())});
    pattern.picks.insert(pattern.picks.end(), list.begin(), list.end());
  }
}

/// Every edge is known at both ends, so a rank can tell which of its nodes the others need.
MessagePattern halo_of(Network const& network, std::vector<NodeId> const& ghosts) {
  MessagePattern halo;
  for (NodeId const ghost : ghosts) parallel::count_item(halo.from, ghost.rank);
  ByRank<std::uint32_t> picks;
  for (std::uint32_t i = 0; i < network.nodes() && !ghosts.empty(); ++i) {
    for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
      if (network.ends[e] < network.nodes()) continue;
      std::vector<std::uint32_t>& list = picks[ghosts[network.ends[e] - network.nodes()].rank];
      if (list.empty() || list.back() != i) list.push_back(i);
    }
  }
  set_picks(halo, picks);
  return halo;
}

struct MovedNode {
  Vec3 position;
  std::uint32_t index = 0;
  std::uint32_t edges = 0;
};

struct MovedEdge {
  NodeId end;
  double conductance = 0;
};

class HierarchyBuilder {
 public:
  HierarchyBuilder(Network finest, parallel::World const& world) : world_(world) {
    levels_.emplace_back().network = std::move(finest);
  }

  std::vector<HierarchyLevel> build(Domain const& domain) {
    if (world_.size() > 1) give_vertices_owners(domain);
    for (double nodes_before = infinity;;) {
      Network const& network = levels_.back().network;
      std::array<double, 2> most{1.0 * network.nodes(), 1.0 * network.edges()};
      world_.largest(most);
      if (most[1] == 0) {
        levels_.back().nodes.places.assign(network.nodes(), nowhere);
        return std::move(levels_);
      }
      bool const has_stalled = most[0] > 0.75 * nodes_before;
      if (stride_ < world_.size() && !is_just_merged_ &&
          (most[0] <= largest_merged_part || has_stalled)) {
        merge_ranks();
      } else {
        coarsen();
      }
      nodes_before = is_just_merged_ ? infinity : most[0];
    }
  }

 private:
  /// Gives all the parts of each vertex, which several ranks may have, the least of their names.
  /// Then appends the names beyond the shared borders.
  void agree_on_names(Domain const& domain, std::vector<NodeId>& ids) const {
    Vertices const& vertices = domain.vertices;
    for (bool is_settled = false; !is_settled;) {
      ids.resize(vertices.count);
      append_received({domain.neighbours, vertices.at_borders, {}}, ids);
      is_settled = true;
      for (std::uint32_t border = 0; border < domain.shared_count; ++border) {
        NodeId& own = ids[vertices.at_borders[border]];
        NodeId const theirs = ids[vertices.count + border];
        if (vertices.is_joined[border] == 0 || own <= theirs) continue;
        own = theirs;
        is_settled = false;
      }
      is_settled = world_.all(is_settled);
    }
  }

  void give_vertices_owners(Domain const& domain) {
    std::uint32_t const vertices = domain.vertices.count;
    std::vector<NodeId> ids(vertices);
    for (std::uint32_t v = 0; v < vertices; ++v) ids[v] = {world_.rank(), v};
    agree_on_names(domain, ids);
    std::uint32_t count = 0;
    for (std::uint32_t v = 0; v < vertices; ++v) {
      bool const is_owner = ids[v] == NodeId{world_.rank(), v};
      ids[v] = is_owner ? NodeId{world_.rank(), count++} : NodeId{world_.size()};
    }
    agree_on_names(domain, ids);
    hand_over(ids, count, domain.vertices.peers);
  }

  void merge_ranks() {
    std::int64_t const span = stride_ * ranks_merged_at_once(exec::is_gpu());
    int const rank = world_.rank();
    int const first = rank / span * span;
    std::vector<int> peers;
    if (rank != first && rank % stride_ == 0) peers.push_back(first);
    for (auto other = rank + stride_;
         rank == first && other < min<std::int64_t>(rank + span, world_.size()); other += stride_) {
      peers.push_back(other);
    }
    stride_ = span;
    is_just_merged_ = true;

    // The first rank learns the others' counts, and tells each where its nodes start.
    std::uint32_t const own = levels_.back().network.nodes();
    ByRank<std::uint32_t> numbers;
    for (int const peer : peers) numbers[peer] = {own};
    std::uint32_t count = own;
    for (auto const& [peer, theirs] : exchange_lists(numbers)) {
      numbers[peer] = {count};
      count += theirs[0];
    }
    numbers = exchange_lists(numbers);
    std::uint32_t const start = rank == first || peers.empty() ? 0 : numbers[first][0];

    std::vector<NodeId> ids(own);
    for (std::uint32_t i = 0; i < own; ++i) ids[i] = {first, start + i};
    append_received(levels_.back().halo, ids);
    hand_over(ids, rank == first ? count : 0, peers);
  }

  /// Adds a level in which the last one's nodes and ghosts have these names, and this rank owns
  /// `count`. Nodes go only between `peers`.
  void hand_over(std::vector<NodeId> const& ids, std::uint32_t count,
                 std::vector<int> const& peers) {
    HierarchyLevel& level = levels_.back();
    Network const& own = level.network;
    level.is_smoothed = false;
    level.halo = {};
    ByRank<MovedNode> nodes;
    ByRank<MovedEdge> edges;
    ByRank<std::uint32_t> node_picks;
    ByRank<std::uint32_t> edge_picks;
    for (int const peer : peers) {
      nodes[peer] = {};
      edges[peer] = {};
    }
    for (std::uint32_t i = 0; i < own.nodes(); ++i) {
      int const rank = ids[i].rank;
      if (rank == world_.rank()) continue;
      nodes.at(rank).push_back(
          {own.positions[i], ids[i].index, own.first_edge[i + 1] - own.first_edge[i]});
      node_picks[rank].push_back(i);
      for (std::uint32_t e = own.first_edge[i]; e < own.first_edge[i + 1]; ++e) {
        edges.at(rank).push_back({ids[own.ends[e]], own.conductances[e]});
        edge_picks[rank].push_back(e);
      }
    }
    set_picks(level.nodes.messages, node_picks);
    set_picks(level.edges.messages, edge_picks);
    nodes = exchange_lists(nodes);
    edges = exchange_lists(edges);

    // What arrives is appended to what this rank has. Each edge's end becomes a ghost of its own.
    Network all = own;
    std::vector<NodeId> all_ids(ids.begin(), ids.begin() + own.nodes());
    for (auto const& [rank, list] : nodes) {
      for (MovedNode const& node : list) {
        parallel::count_item(level.nodes.messages.from, rank);
        all_ids.push_back({world_.rank(), node.index});
        all.positions.push_back(node.position);
        all.first_edge.push_back(all.first_edge.back() + node.edges);
      }
    }
    for (std::uint32_t const end : own.ends) all_ids.push_back(ids[end]);
    for (auto const& [rank, list] : edges) {
      for (MovedEdge const& edge : list) {
        parallel::count_item(level.edges.messages.from, rank);
        all_ids.push_back(edge.end);
        all.conductances.push_back(edge.conductance);
      }
    }
    all.ends.resize(all.conductances.size());
    for (std::uint32_t e = 0; e < all.edges(); ++e) all.ends[e] = all.nodes() + e;

    HierarchyLevel next = join(all, all_ids, count);
    auto const split = [](LevelTransfer& transfer, std::uint32_t kept) {
      transfer.arrivals.assign(transfer.places.begin() + kept, transfer.places.end());
      transfer.places.resize(kept);
    };
    split(level.nodes, own.nodes());
    split(level.edges, own.edges());
    levels_.push_back(std::move(next));
  }

  void coarsen() {
    is_just_merged_ = false;
    HierarchyLevel& level = levels_.back();
    Aggregates const aggregates = aggregate(level.network);
    std::vector<NodeId> ids;
    ids.reserve(aggregates.of_node.size());
    for (std::uint32_t const index : aggregates.of_node) ids.push_back({world_.rank(), index});
    append_received(level.halo, ids);
    HierarchyLevel next = join(level.network, ids, aggregates.count);
    rediscretise(level, next);
    levels_.push_back(std::move(next));
  }

  /// Returns the level in which a network's nodes and ghosts have these names, and sets the places
  /// of the last level's transfers. Nodes that now belong to other ranks are left out.
  HierarchyLevel join(Network const& network, std::vector<NodeId> const& ids, std::uint32_t count) {
    int const rank = world_.rank();
    std::vector<NodeId> ghosts;
    for (std::uint32_t i = 0; i < network.nodes() && world_.size() > 1; ++i) {
      if (ids[i].rank != rank) continue;
      for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
        if (ids[network.ends[e]].rank != rank) ghosts.push_back(ids[network.ends[e]]);
      }
    }
    std::sort(ghosts.begin(), ghosts.end());
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());

    std::vector<std::uint32_t> places(ids.size(), nowhere);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i].rank == rank) {
        places[i] = ids[i].index;
      } else if (i >= network.nodes()) {
        places[i] =
            count + (std::lower_bound(ghosts.begin(), ghosts.end(), ids[i]) - ghosts.begin());
      }
    }
    Contraction joined = contract(network, places, count);
    places.resize(network.nodes());
    levels_.back().nodes.places = std::move(places);
    levels_.back().edges.places = std::move(joined.edge_places);
    HierarchyLevel next;
    next.halo = halo_of(joined.network, ghosts);
    next.network = std::move(joined.network);
    return next;
  }

  /// The sum of the conductances between two aggregates is too large for a smooth error, which has
  /// to cross half of each aggregate too. With that sum, a V-cycle would be weaker for each level
  /// that it has. So each edge is put in series with the rest of the way between their centres.
  static void rediscretise(HierarchyLevel& level, HierarchyLevel& next) {
    Network const& fine = level.network;
    Network& coarse = next.network;
    std::vector<Vec3> positions = fine.positions;
    std::vector<Vec3> centres = coarse.positions;
    std::vector<double> strongest(fine.nodes());
    for (std::uint32_t i = 0; i < fine.nodes(); ++i) {
      for (std::uint32_t e = fine.first_edge[i]; e < fine.first_edge[i + 1]; ++e) {
        strongest[i] = max(strongest[i], fine.conductances[e]);
      }
    }
    append_received(level.halo, positions);
    append_received(level.halo, strongest);
    append_received(next.halo, centres);

    constexpr double longest = 5;  // way between two centres, in lengths of an edge
    level.edge_factors.resize(fine.edges());
    std::fill(coarse.conductances.begin(), coarse.conductances.end(), 0.0);
    for (std::uint32_t i = 0; i < fine.nodes(); ++i) {
      for (std::uint32_t e = fine.first_edge[i]; e < fine.first_edge[i + 1]; ++e) {
        std::uint32_t const edge = level.edges.places[e];
        if (edge == nowhere) continue;
        std::uint32_t const j = fine.ends[e];
        Vec3 const way = centres[coarse.ends[edge]] - centres[level.nodes.places[i]];
        Vec3 const step = positions[j] - positions[i];
        double lengths = dot(step, step) > 0 ? longest : 1;  // two vertices may be at one node
        if (dot(step, way) > 0) lengths = clamp(dot(way, way) / dot(step, way), 1.0, longest);
        // Beside an edge that is far weaker than its neighbours, the rest of the way is free.
        auto const resistance = [&](std::uint32_t node) {
          return min(1.0, 8 * fine.conductances[e] / strongest[node]);
        };
        level.edge_factors[e] =
            static_cast<float>(1 / (1 + (lengths - 1) * (resistance(i) + resistance(j)) / 2));
        coarse.conductances[edge] += level.edge_factors[e] * fine.conductances[e];
      }
    }
  }

  parallel::World const& world_;
  std::vector<HierarchyLevel> levels_;
  std::int64_t stride_ = 1;  ///< between the ranks that still have nodes
  bool is_just_merged_ = false;
};

}  // namespace

std::vector<HierarchyLevel> build_hierarchy(Network finest, Domain const& domain,
                                            parallel::World const& world) {
  return HierarchyBuilder(std::move(finest), world).build(domain);
}

}  // namespace fluence::radiation
