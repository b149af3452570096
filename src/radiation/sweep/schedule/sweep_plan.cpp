#include "radiation/sweep/schedule/sweep_plan.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "exec/device.hpp"

namespace fluence::radiation {

Level level_in(Schedule const& schedule, std::uint32_t angle, std::uint32_t stage) {
  PairLevels const& route = schedule.pairs[angle / 2];
  return stage < route.levels.size() ? route.levels[route.turn(angle, stage)] : Level{};
}

SweepPlan::SweepPlan(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan) {
  std::uint32_t const angles = 2 * schedule.pairs.size();
  std::size_t const zones = schedule.visits.size() / schedule.pairs.size();
  std::size_t corners = 0;
  std::size_t items = 0;
  ranges.reserve(count_ranges(schedule));
  for (std::uint32_t first = 0; first < angles; first += plan.angles) {
    for (std::uint32_t number = 0; number < schedule.most.levels; ++number) {
      Stage stage{first, min(plan.angles, angles - first), number, 0, ranges.size(), items};
      for (std::uint32_t angle = first; angle < first + stage.angles; ++angle) {
        Level const level = level_in(schedule, angle, number);
        ranges.push_back({angle / 2 * zones + level.first_visit, stage.corners});
        stage.corners += level.corners;
        stage.visits += level.visits;
      }
      stages.push_back(stage);
      corners += stage.corners;
      items += stage.visits;
    }
  }

  // Small slices fill and drain a pipeline sooner, but a copy needs some megabytes to reach speed.
  std::size_t const usual = std::min(
      slice_bytes(schedule, plan),
      std::max<std::size_t>(plan.value_bytes * corners * groups / 256, std::size_t{4} << 20));
  for (std::uint32_t first_group = 0; first_group < groups; first_group += plan.groups) {
    for (std::size_t i = 0; i < stages.size(); ++i) {
      Stage const& stage = stages[i];
      Batch const batch{stage.first_angle, stage.angles, first_group,
                        min(plan.groups, groups - first_group)};
      std::size_t const bytes = plan.value_bytes * stage.corners * batch.groups;
      if (stage.number == 0 || (bytes > 0 && slices.back().bytes + bytes > usual)) {
        slices.push_back({batch, i});
      }
      slices.back().end_stage = i + 1;
      slices.back().bytes += bytes;
    }
  }
}

std::vector<WorkItem> SweepPlan::list_items(Schedule const& schedule,
                                            DomainView const& domain) const {
  std::vector<WorkItem> items(2 * schedule.visits.size());
  bool const by_kind = exec::threads() == 1;  // a CPU's threads need each zone's visits together
  on_host_threads(stages.size(), [&](std::size_t i) {
    Stage const& stage = stages[i];
    std::vector<std::uint64_t> keys;  // the kind, the zone and the item
    keys.reserve(stage.visits);
    for (std::uint32_t angle = 0; angle < stage.angles; ++angle) {
      std::uint32_t const visits =
          level_in(schedule, stage.first_angle + angle, stage.number).visits;
      for (std::uint32_t place = 0; place < visits; ++place) {
        Visit const& visit = schedule.visits[ranges[stage.first_range + angle].first_visit + place];
        std::uint64_t const rank = (by_kind ? kind_of(visit, domain) : 0) << 30 | visit.zone;
        keys.push_back(rank << 32 | angle << WorkItem::place_bits | place);
      }
    }
    std::stable_sort(keys.begin(), keys.end());  // which merges, and the ranges are sorted already
    for (std::size_t k = 0; k < keys.size(); ++k) {
      items[stage.first_item + k] = {static_cast<std::uint32_t>(keys[k])};
    }
  });
  return items;
}

}  // namespace fluence::radiation
