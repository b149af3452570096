#include "radiation/sweep/schedule/angle_order.hpp"

namespace fluence::radiation {
namespace {

/// By hyperplane, for those in which the rank has zones.
std::vector<std::uint32_t> turns_of(std::uint32_t ordinate, PairLevels const& pair) {
  std::vector<std::uint32_t> turns(pair.depth);
  for (std::uint32_t level = 0; level < pair.levels.size(); ++level) {
    turns[pair.levels[level].depth] = pair.turn(ordinate, level);
  }
  return turns;
}

}  // namespace

void link_angles(std::vector<AngularTerm> const& terms, std::vector<Levels> const& hyperplanes,
                 std::vector<std::uint32_t> const& zones, std::vector<PairLevels>& pairs) {
  for (std::uint32_t ordinate = 0; ordinate < terms.size(); ++ordinate) {
    std::uint32_t const before = terms[ordinate].previous;
    if (before == AngularTerm::none) continue;
    PairLevels& pair = pairs[ordinate / 2];
    std::vector const own_turns = turns_of(ordinate, pair);
    std::vector const its_turns = turns_of(before, pairs[before / 2]);
    std::vector<std::uint32_t> needed(pair.levels.size());
    for (std::uint32_t const zone : zones) {
      std::uint32_t& most = needed[own_turns[hyperplanes[ordinate / 2].of_zone[zone]]];
      most = max(most, its_turns[hyperplanes[before / 2].of_zone[zone]] + 1);
    }
    pair.previous[ordinate % 2] = {before, std::move(needed)};
  }
}

TaskOrder order_linked_angles(std::vector<PairLevels> const& pairs) {
  TaskOrder order{0, static_cast<std::uint32_t>(2 * pairs.size())};
  std::vector<std::uint32_t> done(order.angles);
  while (true) {
    std::size_t const first = order.task_angles.size();
    for (std::uint32_t angle = 0; angle < order.angles; ++angle) {
      PairLevels const& pair = pairs[angle / 2];
      auto const& [before, needed] = pair.previous[angle % 2];
      if (done[angle] < pair.levels.size() &&
          (needed.empty() || done[before] >= needed[done[angle]])) {
        order.task_angles.push_back(angle);
      }
    }
    if (order.task_angles.size() == first) return order;
    for (std::size_t task = first; task < order.task_angles.size(); ++task)
      ++done[order.task_angles[task]];
    order.stage_ends.push_back(order.task_angles.size());
  }
}

}  // namespace fluence::radiation
