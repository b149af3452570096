#include "radiation/sweep/schedule/levels.hpp"

#include <algorithm>
#include <memory>

#include "core/threads.hpp"
#include "parallel/exchange.hpp"

namespace fluence::radiation {
namespace {

/// Each rank levels what it can and tells its neighbours, in rounds, for all pairs at once.
class Rounds {
 public:
  Rounds(ZoneGraph const& graph, Quadrature const& quadrature, parallel::World const& world)
      : graph_(graph), world_(world), sorters_(quadrature.size() / 2), news_(sorters_.size()) {
    on_host_threads(sorters_.size(), [&](std::size_t pair) {
      sorters_[pair] = std::make_unique<LevelSorter>(graph, quadrature[2 * pair].direction);
      news_[pair] = sorters_[pair]->advance();
    });
    for (FaceId face = 0; face < graph.beyond.size(); ++face) {
      if (!graph.share.owns(zone_of(face))) continue;
      if (std::optional const rank = rank_beyond(face)) messages_[*rank];
    }
  }

  /// Returns whether another round is needed.
  bool take_turn() {
    std::size_t const pairs = sorters_.size();
    // For each pair, whether there is news; then for each, one more than a zone that waits.
    std::vector<double> states(2 * pairs);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      states[pair] = news_[pair].empty() ? 0 : 1;
      std::optional const zone = sorters_[pair]->first_waiting();
      states[pairs + pair] = zone ? graph_.share.zone_numbers[*zone] + 1 : 0;
    }
    world_.largest(states);
    if (std::ranges::max(states) == 0) return false;

    swap_news();
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      bool const is_stalled = states[pair] == 0 && states[pairs + pair] > 0;
      if (is_stalled) cut_cycle(*sorters_[pair], states[pairs + pair] - 1);
      news_[pair] = sorters_[pair]->advance();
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

  void swap_news() {
    for (auto& [rank, message] : messages_) message.clear();
    for (std::size_t pair = 0; pair < news_.size(); ++pair) {
      for (std::uint32_t const zone : news_[pair]) {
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

  /// With no news on any rank, every lead ends in a cycle. All follow the trail from rank to rank.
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
  std::vector<std::vector<std::uint32_t>> news_;  ///< the zones that neighbours have yet to hear of
  parallel::MessagesByRank messages_;
};

}  // namespace

std::vector<Levels> find_levels(ZoneGraph const& graph, Quadrature const& quadrature,
                                parallel::World const& world) {
  Rounds rounds(graph, quadrature, world);
  while (rounds.take_turn()) {
  }
  std::vector<Levels> all(quadrature.size() / 2);
  for (std::size_t pair = 0; pair < all.size(); ++pair) {
    auto& [of_zone, widths] = all[pair];
    of_zone = rounds.take_levels(pair);
    std::array last{of_zone.empty() ? 0.0 : std::ranges::max(of_zone)};
    world.largest(last);
    widths.resize(last[0] + 1);
    for (std::size_t zone = 0; zone < of_zone.size(); ++zone) {
      if (graph.share.owns(zone)) ++widths[of_zone[zone]];
    }
    world.sum(widths);
  }
  return all;
}

}  // namespace fluence::radiation
