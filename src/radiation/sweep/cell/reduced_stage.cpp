#include <cstdlib>

#include "radiation/sweep/cell/reduced_balance.hpp"
#include "radiation/sweep/cell/sweep_zones.hpp"

namespace fluence::radiation {

/// One stage, for `blocks` blocks of N groups. Neighbouring threads take the groups of one zone.
/// Each zone has `Corners`, or with 0, three or four.
template <int N, int Corners, bool MayExtrapolate = true>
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
                                  range.corners_before + visit.corners_before, MayExtrapolate);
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

/// Takes as many of the batch's groups as it can in blocks of N, and the rest in smaller ones.
template <int N, int Corners>
void launch_reduced_stage(BatchSweep const& sweep, StageView const& stage,
                          std::uint32_t first_group = 0) {
  std::uint32_t const blocks = (sweep.batch.groups - first_group) / N;
  using Stage = SweepReducedStage<N, Corners>;
  Stage const kernel{sweep, stage, first_group, blocks};
  if constexpr (exec::launches_on_threads) {
    if (blocks > 0) exec::launch_each("sweep", stage.visits, SweepZones<Stage>{kernel});
  } else {
    exec::chain_each("sweep", stage.visits * blocks, kernel, stage.follows_another);
  }
  if constexpr (N > 1)
    launch_reduced_stage<N == 8 ? 4 : 1, Corners>(sweep, stage, first_group + blocks * N);
}

/// The same in a GPU's blocks, of which `Resident` fit on a multiprocessor.
template <int Corners, bool MayExtrapolate, unsigned Resident>
struct SweepReducedBlocks {
  static constexpr std::uint32_t threads = 128;
  SweepReducedStage<1, Corners, MayExtrapolate> solve;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    std::uint32_t const i = block.index() * threads + block.thread();
    if (i < solve.stage.visits * solve.blocks) solve(i);
  }

  static void launch(BatchSweep const& sweep, StageView const& stage) {
    exec::chain_blocks<threads, Resident>(
        "sweep", (stage.visits * sweep.batch.groups + threads - 1) / threads,
        SweepReducedBlocks{{sweep, stage, 0, sweep.batch.groups}}, stage.follows_another);
  }
};

template <bool OnGpu>
void choose_reduced_kernel(BatchSweep const& sweep, StageView const& stage) {
  constexpr int lanes = OnGpu ? 1 : 8;
  DomainView const& domain = sweep.state.domain;
  if (domain.corner_count == 2 * domain.zone_count)
    return launch_reduced_stage<lanes, 2>(sweep, stage);
  if constexpr (OnGpu) {
    if (domain.corner_count == 4 * domain.zone_count && sweep.stored.extrapolation.ratio == 0) {
      static char const* const setting = std::getenv("FLUENCE_RESIDENT_BLOCKS");
      switch (setting != nullptr ? *setting : '4') {
        case '3':
          return SweepReducedBlocks<4, false, 3>::launch(sweep, stage);
        case '5':
          return SweepReducedBlocks<4, false, 5>::launch(sweep, stage);
        case '6':
          return SweepReducedBlocks<4, false, 6>::launch(sweep, stage);
        default:
          return SweepReducedBlocks<4, false, 4>::launch(sweep, stage);
      }
    }
  }
  launch_reduced_stage<lanes, 0>(sweep, stage);
}

void sweep_reduced_stage(BatchSweep const& sweep, StageView const& stage) {
  choose_reduced_kernel<exec::launches_on_gpu>(sweep, stage);
}

}  // namespace fluence::radiation
