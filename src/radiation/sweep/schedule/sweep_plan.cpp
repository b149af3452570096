#include "radiation/sweep/schedule/sweep_plan.hpp"

#include <algorithm>

#include "core/pages.hpp"
#include "core/threads.hpp"
#include "exec/device.hpp"
#include "radiation/sweep/schedule/angle_order.hpp"

namespace fluence::radiation {
namespace {

/// For a rank that waits for no other: each stage has the next level of every angle, or an empty
/// one once it has no more.
TaskOrder level_by_level(Schedule const& schedule, std::uint32_t first, std::uint32_t angles) {
  if (schedule.half_angle_corners > 0) return order_linked_angles(schedule.pairs);
  TaskOrder order{first, angles};
  for (std::uint32_t level = 0; level < schedule.most.levels; ++level) {
    for (std::uint32_t angle = 0; angle < angles; ++angle) order.task_angles.push_back(angle);
    order.stage_ends.push_back(order.task_angles.size());
  }
  return order;
}

}  // namespace

void SweepPlan::add_stages(Schedule const& schedule, TaskOrder const& order) {
  std::size_t const zones = schedule.visits.size() / schedule.pairs.size();
  std::vector<std::uint32_t> done(order.angles);
  std::size_t task = 0;
  for (std::uint32_t number = 0; number < order.stage_ends.size(); ++number) {
    Stage stage{order.first_angle, order.angles, number};
    stage.first_range = ranges.size();
    stage.first_item = stages.empty() ? 0 : stages.back().first_item + stages.back().visits;
    for (; task < order.stage_ends[number]; ++task) {
      std::uint32_t const angle = order.task_angles[task];
      std::uint32_t const ordinate = order.first_angle + angle;
      PairLevels const& pair = schedule.pairs[ordinate / 2];
      std::uint32_t const turn = done[angle]++;
      Level const level =
          turn < pair.levels.size() ? pair.levels[pair.turn(ordinate, turn)] : Level{};
      levels.push_back(level);
      ranges.push_back({ordinate / 2 * zones + level.first_visit,
                        static_cast<std::uint32_t>(stage.corners), angle});
      ++stage.ranges;
      stage.corners += level.corners;
      stage.visits += level.visits;
    }
    stages.push_back(stage);
  }
}

SweepPlan::SweepPlan(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan) {
  std::uint32_t const angles = 2 * schedule.pairs.size();
  ranges.reserve(count_ranges(schedule));
  levels.reserve(count_ranges(schedule));
  for (TaskOrder const& order : plan.orders) add_stages(schedule, order);
  for (std::uint32_t first = 0; plan.orders.empty() && first < angles; first += plan.angles) {
    add_stages(schedule, level_by_level(schedule, first, min(plan.angles, angles - first)));
  }
  ranges.resize(count_ranges(schedule));
  std::size_t corners = 0;
  for (Stage const& stage : stages) corners += stage.corners;

  // Small slices fill and drain a pipeline sooner, but a copy needs some megabytes to reach speed.
  std::size_t usual =
      std::max<std::size_t>(plan.value_bytes * corners * groups / 256, std::size_t{4} << 20);
  if (plan.streamed) usual = std::min(usual, slice_bytes(schedule, plan));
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
  std::vector<WorkItem> items = large_vector<WorkItem>(2 * schedule.visits.size());
  bool const by_kind = exec::threads() == 1;  // a CPU's threads need each zone's visits together
  on_host_threads(stages.size(), [&](std::size_t i) {
    Stage const& stage = stages[i];
    std::vector<std::uint64_t> keys;  // the kind, the zone and the item
    keys.reserve(stage.visits);
    for (std::uint32_t range = 0; range < stage.ranges; ++range) {
      for (std::uint32_t place = 0; place < levels[stage.first_range + range].visits; ++place) {
        Visit const& visit = schedule.visits[ranges[stage.first_range + range].first_visit + place];
        std::uint64_t const rank = (by_kind ? kind_of(visit, domain) : 0) << 30 | visit.zone;
        keys.push_back(rank << 32 | range << WorkItem::place_bits | place);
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
