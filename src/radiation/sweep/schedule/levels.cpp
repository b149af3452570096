#include "radiation/sweep/schedule/levels.hpp"

#include <algorithm>
#include <memory>

#include "core/threads.hpp"
#include "parallel/exchange.hpp"

namespace fluence::radiation {
namespace {

/// A topological sort across ranks, for all pairs at once. In each turn a rank sorts as far as it
/// can, and sends its neighbours the levels of the zones that they touch.
class ParallelLevelSort {
 public:
  ParallelLevelSort(ZoneGraph const& graph, Quadrature const& quadrature,
                    parallel::World const& world)
      : graph_(graph), world_(world), sorters_(quadrature.size() / 2), unsent_(sorters_.size()) {
    on_host_threads(sorters_.size(), [&](std::size_t pair) {
      sorters_[pair] = std::make_unique<LevelSorter>(graph, quadrature[2 * pair].direction);
      unsent_[pair] = sorters_[pair]->advance();
    });
    for (FaceId face = 0; face < graph.beyond.size(); ++face) {
      if (!graph.share.owns(zone_of(face))) continue;
      if (std::optional const rank = rank_beyond(face)) messages_[*rank];
    }
  }

  /// Returns whether another turn is needed.
  bool take_turn() {
    std::size_t const pairs = sorters_.size();
    // For each pair, whether there are levels to send; then for each, one more than the number of a
    // zone that still waits.
    std::vector<double> states(2 * pairs);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      states[pair] = unsent_[pair].empty() ? 0 : 1;
      std::optional const zone = sorters_[pair]->first_waiting();
      states[pairs + pair] = zone ? graph_.share.zone_numbers[*zone] + 1 : 0;
    }
    world_.largest(states);
    if (std::ranges::max(states) == 0) return false;

    send_levels();
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      bool const is_stalled = states[pair] == 0 && states[pairs + pair] > 0;
      if (is_stalled) cut_cycle(*sorters_[pair], states[pairs + pair] - 1);
      unsent_[pair] = sorters_[pair]->advance();
    }
    return true;
  }

  std::vector<std::uint32_t> take_levels(std::size_t pair) {
    return std::move(sorters_[pair]->levels());
  }

 private:
  std::optional<int> rank_beyond(FaceId face) const {
    FaceId const far = graph_.beyond[face];
    if (far == ZoneGraph::exterior || graph_.share.owns(zone_of(far))) return {};
    return graph_.share.owners[zone_of(far)];
  }

  void send_levels() {
    for (auto& [rank, message] : messages_) message.clear();
    for (std::size_t pair = 0; pair < unsent_.size(); ++pair) {
      for (std::uint32_t const zone : unsent_[pair]) {
        for (FaceId face = face_id(zone, 0); face < face_id(zone + 1, 0); ++face) {
          std::optional const rank = rank_beyond(face);
          if (!rank) continue;
          messages_[*rank].insert(messages_[*rank].end(), {static_cast<std::uint32_t>(pair),
                                                           graph_.share.zone_numbers[zone],
                                                           sorters_[pair]->levels()[zone]});
        }
      }
    }
    std::vector<std::uint32_t> const words = parallel::exchange_messages(messages_);
    for (std::size_t i = 0; i < words.size(); i += 3) {
      sorters_[words[i]]->learn(graph_.share.place_of(words[i + 1]), words[i + 2]);
    }
  }

  /// When no rank can go on, the upwind path from any zone that waits ends in a cycle. The ranks
  /// follow that path together, and cut the cycle at its weakest face.
  void cut_cycle(LevelSorter& sorter, std::uint32_t zone) const {
    Share const& share = graph_.share;
    std::vector<std::uint32_t> starts;
    std::vector<LevelSorter::Link> links;
    while (std::ranges::count(starts, zone) == 0) {
      std::array<double, 3> told{};
      if (share.owns_number(zone)) {
        auto const [weakest, end] = sorter.follow(share.place_of(zone));
        told = {weakest.inflow, 1.0 * weakest.face, 1.0 * end};
      }
      world_.sum(told);
      starts.push_back(std::exchange(zone, told[2]));
      links.push_back({told[0], static_cast<FaceId>(told[1])});
    }
    auto const first = links.begin() + (std::ranges::find(starts, zone) - starts.begin());
    FaceId const face = std::min_element(first, links.end())->face;
    if (!share.owns_number(zone_of(face))) return;
    sorter.cut(face_id(share.place_of(zone_of(face)), face_of(face)));
  }

  ZoneGraph const& graph_;
  parallel::World const& world_;
  std::vector<std::unique_ptr<LevelSorter>> sorters_;
  std::vector<std::vector<std::uint32_t>> unsent_;  ///< the zones whose levels are new
  parallel::MessagesByRank messages_;
};

Levels levels_of(std::vector<std::uint32_t> of_zone) {
  std::uint32_t const depth = of_zone.empty() ? 0 : std::ranges::max(of_zone) + 1;
  return {std::move(of_zone), depth};
}

}  // namespace

std::vector<Levels> find_levels(ZoneGraph const& graph, Quadrature const& quadrature,
                                parallel::World const& world) {
  ParallelLevelSort sort(graph, quadrature, world);
  while (sort.take_turn()) {
  }
  std::vector<Levels> all(quadrature.size() / 2);
  std::vector<double> depths;
  for (std::size_t pair = 0; pair < all.size(); ++pair) {
    all[pair] = levels_of(sort.take_levels(pair));
    depths.push_back(all[pair].depth);
  }
  world.largest(depths);
  for (std::size_t pair = 0; pair < all.size(); ++pair) all[pair].depth = depths[pair];
  return all;
}

std::vector<Levels> find_own_levels(ZoneGraph const& graph, Quadrature const& quadrature) {
  ZoneGraph own = graph;
  for (FaceId& far : own.beyond) {
    if (far != ZoneGraph::exterior && !graph.share.owns(zone_of(far))) far = ZoneGraph::exterior;
  }
  return find_levels(own, quadrature, parallel::World::alone());
}

}  // namespace fluence::radiation
