#include "radiation/sweep/cell/corner_kernels.hpp"

#include "exec/overlap.hpp"
#include "radiation/sweep/cell/corner_lanes.hpp"

namespace fluence::radiation {

template <bool IsSecondOrder>
struct SweepStageByCorner {
  using Solver = CornerLanes<IsSecondOrder>;
  static constexpr std::uint32_t threads = exec::launches_on_gpu ? 128 : 1;
  static constexpr std::uint32_t zones = threads / Solver::threads;  ///< in a block

  BatchSweep sweep;
  StageView stage;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    exec::BlockShared<ZoneFlows, zones> all_flows;
    std::uint32_t const team = block.thread() / Solver::threads;
    std::uint32_t const groups = sweep.batch.groups;
    exec::let_next_start();
    std::uint32_t const wanted = block.index() * zones + team;
    std::uint32_t const task = min(wanted, stage.visits * groups - 1);
    std::uint32_t const number = groups == 1 ? task : task / groups;
    WorkItem const item = stage.items != nullptr ? stage.items[number] : WorkItem{number};
    AngleRange const range = stage.ranges[item.range()];
    Visit const visit = sweep.schedule.visits[range.first_visit + item.place()];
    ZoneTask<1> zone(sweep, visit, 8, all_flows[team], range.angle, task - number * groups,
                     range.corners_before + visit.corners_before, true);
    Solver solver(zone, all_flows[team], block.thread() % Solver::threads);
    exec::wait_for_previous();
    solver.solve(task == wanted);
    if (task == wanted) solver.store();
  }

  void launch() const {
    constexpr unsigned resident_blocks = IsSecondOrder ? 5 : 6;
    exec::chain_blocks<threads, resident_blocks>(
        "sweep_by_corner", (stage.visits * sweep.batch.groups + zones - 1) / zones, *this,
        stage.follows_another);
  }
};

/// The block takes as many of its angle's visits at a time as it has threads for. They all read
/// their zones at once, and then those of each stage in turn are solved.
template <bool IsSecondOrder>
struct SweepSliceByCorner {
  using Solver = CornerLanes<IsSecondOrder>;
  static constexpr std::uint32_t threads = exec::launches_on_gpu ? 512 : 1;
  static constexpr std::uint32_t zones = threads / Solver::threads;

  BatchSweep sweep;
  SliceView slice;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    exec::BlockShared<ZoneFlows, zones> all_flows;
    std::uint32_t const team = block.thread() / Solver::threads;
    std::uint32_t const angle = block.index() / sweep.batch.groups;
    std::uint32_t const group = block.index() % sweep.batch.groups;
    std::uint32_t const end = slice.ends[angle];
    for (std::uint32_t first = slice.begins[angle]; first < end; first += zones) {
      std::uint32_t const last = min(first + zones, end) - 1;
      bool const has_zone = first + team <= last;
      ListedVisit const listed = slice.visits[min(first + team, last)];
      std::uint32_t const first_stage = slice.visits[first].stage;
      std::uint32_t const last_stage = slice.visits[last].stage;
      ZoneTask<1> zone(sweep, sweep.schedule.visits[listed.visit], 8, all_flows[team], angle, group,
                       listed.corners_before - slice.corners_before, true);
      Solver solver(zone, all_flows[team], block.thread() % Solver::threads);
      for (std::uint32_t stage = first_stage; stage <= last_stage; ++stage) {
        bool const is_active = has_zone && listed.stage == stage;
        if (exec::Subwarp<8>::any_in_warp(is_active)) solver.solve(is_active);
        block.sync();
      }
      if (has_zone) solver.store();
      exec::Subwarp<8>::sync();  // before the flows are overwritten
    }
  }

  void launch() const {
    exec::launch_blocks<threads>("sweep_slice", sweep.batch.angles * sweep.batch.groups, *this);
  }
};

void sweep_stage_by_corner(BatchSweep const& sweep, StageView const& stage) {
  if (sweep.closure == Closure::second_order) {
    SweepStageByCorner<true>{sweep, stage}.launch();
  } else {
    SweepStageByCorner<false>{sweep, stage}.launch();
  }
}

void sweep_slice_by_corner(BatchSweep const& sweep, SliceView const& slice) {
  if (sweep.closure == Closure::second_order) {
    SweepSliceByCorner<true>{sweep, slice}.launch();
  } else {
    SweepSliceByCorner<false>{sweep, slice}.launch();
  }
}

}  // namespace fluence::radiation
