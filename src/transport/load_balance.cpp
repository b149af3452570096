#include "transport/load_balance.hpp"

#include <algorithm>
#include <cmath>

namespace fluence::transport {
namespace {

/// A measure of a rank's speed relative to the others, which is positive even before it has started
/// a primary.
double speed_of(Workload const& rank) { return rank.started + rank.demand; }

/// How many primaries a rank should have queued, if `share` is its fair part of all that have not
/// started.
std::uint64_t queue_target(Workload const& rank, double share, double most_demands) {
  // Primaries are never taken back, so a rank that slows down must not have many: a fraction of its
  // share, no more than it has done so far, and `most_demands` at most.
  constexpr double part_of_share = 0.25;
  double const most = std::min(speed_of(rank), most_demands * rank.demand);
  double const target = std::clamp(part_of_share * share, rank.demand, most);
  // The share is a limit too, so the last few long showers go one by one to whichever rank is idle.
  return std::max(std::floor(std::min(target, std::max(std::round(share), 1.0))),
                  rank.is_idle ? 1.0 : 0.0);
}

}  // namespace

std::vector<std::uint64_t> assign_primaries(std::uint64_t unassigned,
                                            std::vector<Workload> const& ranks,
                                            double most_demands) {
  double unstarted = unassigned;
  double total_speed = 0;
  for (Workload const& rank : ranks) {
    unstarted += rank.queued;
    total_speed += speed_of(rank);
  }
  std::vector<std::uint64_t> counts(ranks.size());
  for (bool const idle_first : {true, false}) {
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      std::uint64_t const target =
          queue_target(ranks[i], unstarted * (speed_of(ranks[i]) / total_speed), most_demands);
      if (ranks[i].is_idle != idle_first || ranks[i].queued > target / 2) continue;
      counts[i] = std::min(target - ranks[i].queued, unassigned);
      unassigned -= counts[i];
    }
  }
  return counts;
}

}  // namespace fluence::transport
