#pragma once

#include "radiation/sweep/schedule/batch.hpp"
#include "radiation/sweep/schedule/batch_plan.hpp"
#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// A whole sweep as a list of stages. The angular flux is stored in just that order (by batch,
/// stage, angle, visit, corner and group), so any run of stages uses one piece of it: a *slice*.
struct SweepPlan {
  SweepPlan(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan);

  /// The most that a streamed slice takes.
  static std::size_t slice_bytes(Schedule const& schedule, BatchPlan const& plan) {
    return plan.value_bytes * schedule.most.corners * plan.angles * plan.groups;
  }

  static std::size_t count_ranges(Schedule const& schedule) {
    return 2 * schedule.pairs.size() * schedule.most.levels;
  }

  /// One angle at a time needs no items, as its visits are in order.
  static std::size_t count_items(Schedule const& schedule, BatchPlan const& plan) {
    return plan.angles > 1 ? 2 * schedule.visits.size() : 0;
  }

  /// Each stage's visits, in the order in which to start them. Angles that are near each other
  /// reach many zones in the same stage. Those visits stand together, and so share what they read.
  std::vector<WorkItem> list_items(Schedule const& schedule, DomainView const& domain) const;

  /// Batches with the same angles have the same stages.
  struct Stage {
    std::uint32_t first_angle = 0;
    std::uint32_t angles = 0;
    std::uint32_t number = 0;  ///< among those of its angles
    std::uint32_t visits = 0;
    std::uint32_t ranges = 0;
    std::size_t first_range = 0;
    std::size_t first_item = 0;
    std::size_t corners = 0;
  };

  struct Slice {
    Batch batch;
    std::size_t first_stage = 0;
    std::size_t end_stage = 0;
    std::size_t bytes = 0;
  };

  std::vector<AngleRange> ranges;
  std::vector<Level> levels;  ///< of each range
  std::vector<Stage> stages;
  std::vector<Slice> slices;

 private:
  void add_stages(Schedule const& schedule, TaskOrder const& order);
};

}  // namespace fluence::radiation
