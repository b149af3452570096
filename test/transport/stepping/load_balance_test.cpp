#include "transport/load_balance.hpp"

#include <algorithm>
#include <numeric>

#include "support/catch.hpp"

namespace fluence::test {
namespace {

/// The rounds that the ranks need to finish, when each does `speeds` primaries in a round, and
/// primaries are assigned from the workloads of the round before.
double rounds_to_finish(std::uint64_t unassigned, std::vector<double> const& speeds,
                        double demand) {
  std::vector<transport::Workload> ranks(speeds.size(), {.demand = demand});
  std::vector<double> under_way(speeds.size());
  for (int round = 0;; ++round) {
    if (unassigned == 0 && std::ranges::all_of(ranks, &transport::Workload::is_idle)) return round;
    std::vector<std::uint64_t> const counts = transport::assign_primaries(unassigned, ranks);
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      for (under_way[i] -= speeds[i]; under_way[i] < 0 && ranks[i].queued > 0; ++under_way[i]) {
        --ranks[i].queued;
        ++ranks[i].started;
      }
      under_way[i] = std::max(under_way[i], 0.0);
      ranks[i].queued += counts[i];
      ranks[i].is_idle = ranks[i].queued == 0 && under_way[i] == 0;
      unassigned -= counts[i];
    }
  }
}

}  // namespace

TEST_CASE("Ranks of equal or unequal speeds all work until near the end") {
  double const speed = GENERATE(0.05, 0.5, 30.0);  // long showers, short ones, and a thin foil
  double const slowest = GENERATE(1.0, 0.5, 0.1);
  std::vector<double> speeds(16, speed);
  for (std::size_t i = 0; i < speeds.size(); i += 3) speeds[i] *= slowest;
  constexpr double ideal = 2000;
  double const primaries = ideal * std::reduce(speeds.begin(), speeds.end());
  CAPTURE(speed, slowest);
  CHECK(ideal / rounds_to_finish(primaries, speeds, 8 * speed) > 0.9);
}

TEST_CASE("Ranks that could each start all the primaries at once share them evenly") {
  std::vector<transport::Workload> const ranks(4, {.demand = 1e6});
  CHECK(transport::assign_primaries(4000, ranks) == std::vector<std::uint64_t>(4, 1000));
}

}  // namespace fluence::test
