#include "transport/load_balance.hpp"

#include <algorithm>
#include <cmath>

namespace fluence::transport {
namespace {

/// Stands for a rank's speed, even before it has started anything.
double pace_of(Workload const& rank) { return rank.started + rank.appetite; }

/// What a rank should hold, if `share` is its part of all that has not started.
std::uint64_t full_hand(Workload const& rank, double share) {
  // Nothing is taken back, so a rank that slows down must not hold much: a part of its share, no
  // more than it has shown that it can do, and a few seconds' work at most.
  constexpr double part_of_share = 0.25;
  constexpr double most_appetites = 32;
  double const most = std::min(pace_of(rank), most_appetites * rank.appetite);
  double const hand = std::clamp(part_of_share * share, rank.appetite, most);
  // So the last few long showers go one by one, to whichever rank has finished its own.
  return std::max(std::floor(std::min(hand, std::max(std::round(share), 1.0))),
                  rank.is_idle ? 1.0 : 0.0);
}

}  // namespace

std::vector<std::uint64_t> assign_primaries(std::uint64_t pool,
                                            std::vector<Workload> const& ranks) {
  double unstarted = pool;
  double pace = 0;
  for (Workload const& rank : ranks) {
    unstarted += rank.held;
    pace += pace_of(rank);
  }
  std::vector<std::uint64_t> counts(ranks.size());
  for (bool const idle_first : {true, false}) {
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      std::uint64_t const hand = full_hand(ranks[i], unstarted * (pace_of(ranks[i]) / pace));
      if (ranks[i].is_idle != idle_first || ranks[i].held > hand / 2) continue;
      counts[i] = std::min(hand - ranks[i].held, pool);
      pool -= counts[i];
    }
  }
  return counts;
}

}  // namespace fluence::transport
