#include "radiation/sweep/cell/reduced_balance.hpp"
#include "radiation/sweep/cell/sweep_zones.hpp"

namespace fluence::radiation {

/// One stage, for `blocks` blocks of N groups. Neighbouring threads take the groups of one zone.
/// Each zone has `Corners`, or with 0, three or four.
template <int N, int Corners>
struct SweepReducedStage {
  BatchSweep sweep;
  StageView stage;
  std::uint32_t first_group;
  std::uint32_t blocks;

  [[gnu::flatten]] FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    exec::let_next_start();
    WorkItem const item = stage.items != nullptr ? stage.items[i / blocks] : WorkItem{i / blocks};
    AngleRange const range = stage.ranges[item.range()];
    AngularTerm const term = sweep.schedule.angular_terms[sweep.batch.first_angle + range.angle];
    Visit const visit = sweep.schedule.visits[range.first_visit + item.place()];
    // Only mirrors have a use for a finishing direction.
    if (term.finishes && visit.boundary_faces() == 0 && sweep.stored.value_per_flux == 0) {
      return exec::wait_for_previous();
    }
    DomainView const& domain = sweep.state.domain;
    ReducedZone const& shape = domain.reduced_zones[visit.zone];
    std::uint32_t const corners =
        Corners > 0 ? Corners : domain.zones[visit.zone + 1].first_corner - visit.first_corner;
    ZoneTask<N, ReducedZone> zone(sweep, visit, corners, shape, range.angle,
                                  first_group + i % blocks * N,
                                  range.corners_before + visit.corners_before, true);
    zone.read_opacity();
    if constexpr (Corners > 0) {
      ReducedBalance<Corners, N>(zone, shape, term).solve();
    } else if (corners == 4) {
      ReducedBalance<4, N>(zone, shape, term).solve();
    } else {
      ReducedBalance<3, N>(zone, shape, term).solve();
    }
  }
};

/// The same in a GPU's blocks.
template <int Corners>
struct SweepReducedBlocks {
  static constexpr std::uint32_t threads = 128;
  static constexpr unsigned resident = 4;  ///< on a multiprocessor; more would spill many registers

  SweepReducedStage<1, Corners> solve;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    std::uint32_t const i = block.index() * threads + block.thread();
    if (i < solve.stage.visits * solve.blocks) solve(i);
  }

  static void launch(BatchSweep const& sweep, StageView const& stage) {
    std::uint32_t const groups = sweep.batch.groups;
    exec::chain_blocks<threads, resident>("sweep", (stage.visits * groups + threads - 1) / threads,
                                          SweepReducedBlocks{{sweep, stage, 0, groups}},
                                          stage.follows_another);
  }
};

/// Takes as many of the batch's groups as it can in blocks of N, and the rest in smaller ones.
template <int N, int Corners>
void sweep_reduced_on_cpu(BatchSweep const& sweep, StageView const& stage,
                          std::uint32_t first_group = 0) {
  std::uint32_t const blocks = (sweep.batch.groups - first_group) / N;
  using Stage = SweepReducedStage<N, Corners>;
  Stage const kernel{sweep, stage, first_group, blocks};
  if constexpr (exec::launches_on_threads) {
    if (blocks > 0) exec::launch_each("sweep", stage.visits, SweepZones<Stage>{kernel});
  } else {
    exec::launch_each("sweep", stage.visits * blocks, kernel);
  }
  if constexpr (N > 1) sweep_reduced_on_cpu<1, Corners>(sweep, stage, first_group + blocks * N);
}

template <bool OnGpu>
void choose_reduced_kernel(BatchSweep const& sweep, StageView const& stage) {
  DomainView const& domain = sweep.state.domain;
  bool const has_shells = domain.corner_count == 2 * domain.zone_count;
  if constexpr (!OnGpu) {
    has_shells ? sweep_reduced_on_cpu<4, 2>(sweep, stage)
               : sweep_reduced_on_cpu<4, 0>(sweep, stage);
  } else if (has_shells) {
    SweepReducedBlocks<2>::launch(sweep, stage);
  } else if (domain.corner_count == 4 * domain.zone_count) {
    SweepReducedBlocks<4>::launch(sweep, stage);
  } else {
    SweepReducedBlocks<0>::launch(sweep, stage);
  }
}

void sweep_reduced_stage(BatchSweep const& sweep, StageView const& stage) {
  choose_reduced_kernel<exec::launches_on_gpu>(sweep, stage);
}

}  // namespace fluence::radiation
