#include "radiation/sweep/cell/stage.hpp"

#include "exec/overlap.hpp"
#include "exec/team.hpp"
#include "radiation/sweep/cell/boundary_inflow.hpp"
#include "radiation/sweep/cell/corner_balance.hpp"
#include "radiation/sweep/cell/hexahedron.hpp"
#include "radiation/sweep/cell/hexahedron_by_edges.hpp"
#include "radiation/sweep/cell/prism_pyramid.hpp"
#include "radiation/sweep/cell/sweep_zones.hpp"
#include "radiation/sweep/cell/tetrahedron.hpp"

namespace fluence::radiation {

/// What a kernel can solve. One that leaves code out needs fewer registers.
enum class Solvers {
  upstream,    ///< that closure, on every shape
  tetrahedra,  ///< of second order, like the next
  hexahedra,
  all,
};

/// A smaller team's flows would not fit in a GPU's shared memory, of which AMD's have less.
constexpr std::uint32_t smallest_team = exec::warp::widest / 16;

/// One stage, for `blocks` blocks of N groups. Neighbouring threads take the groups of one zone,
/// and so read neighbouring numbers. They first find its flows together, in teams, which a few
/// threads with no groups may fill up.
template <int N, Solvers Known, bool MayExtrapolate>
struct SweepStage {
  BatchSweep sweep;
  StageView stage;
  std::uint32_t first_group;
  std::uint32_t blocks;
  std::uint32_t team_size;
  std::uint32_t threads;  ///< for each visit

  [[gnu::flatten]] FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    exec::let_next_start();
    WorkItem const item = stage.items != nullptr ? stage.items[i / threads] : WorkItem{i / threads};
    AngleRange const range = stage.ranges[item.range()];
    Visit const visit = sweep.schedule.visits[range.first_visit + item.place()];
    DomainView const& domain = sweep.state.domain;
    std::uint32_t const corners =
        Known == Solvers::tetrahedra ? 4
        : Known == Solvers::hexahedra || (visit.plan & Visit::is_aligned) != 0
            ? 8
            : domain.zones[visit.zone + 1].first_corner - visit.first_corner;
    exec::Team<ZoneFlows, smallest_team> team(i, team_size);
    ZoneFlows& flows = team.shared();
    std::uint32_t const block = i % threads;
    ZoneTask<N> zone(sweep, visit, corners, flows, range.angle,
                     first_group + min(block, blocks - 1) * N,
                     range.corners_before + visit.corners_before, MayExtrapolate);
    // The threads of a small team would each have too much to ask for.
    if (exec::launches_on_gpu && team.size() >= 8) zone.prefetch(team.member(), team.size());
    flows.find(domain, visit, corners, sweep.state.ordinates[zone.angle()].direction, team.member(),
               team.size());
    team.sync();
    if (block >= blocks) return;
    zone.read_opacity();
    exec::wait_for_previous();
    let_in(zone, 0, side_count(corners));
    if constexpr (exec::launches_on_gpu) {
      solve(zone);
    } else {
      solve_on_cpu(zone, flows, min(i + 1, stage.visits * threads - 1));
    }
    let_out(zone, 0, side_count(corners));
  }

  /// Meanwhile it fetches, a little at a time, what the `next` item will read.
  void solve_on_cpu(ZoneTask<N> const& zone, ZoneFlows const& flows, std::uint32_t next) const {
    WorkItem const item =
        stage.items != nullptr ? stage.items[next / threads] : WorkItem{next / threads};
    AngleRange const range = stage.ranges[item.range()];
    Visit const* const visit = sweep.schedule.visits + range.first_visit + item.place();
    exec::prefetch(visit + 2);
    DomainView const& domain = sweep.state.domain;
    std::uint32_t const corners =
        min(zone.corners(), domain.corner_count - visit->first_corner);  // a guess
    ZoneTask<N> const ahead(sweep, *visit, corners, flows, range.angle,
                            first_group + next % threads * N,
                            range.corners_before + visit->corners_before, false);
    auto const fetch = [&](std::uint32_t pause) {
      asm volatile("");  // as in ZoneTask::prefetch
      if (pause >= 3) {
        // With few groups, several corners or a face's nodes share a line of the cache.
        constexpr std::uint32_t sharing = N >= 8 ? 1 : N == 4 ? 2 : 4;
        if ((pause - 3) % sharing == 0) ahead.prefetch(pause - 3, 8);
      } else if (visit->zone != zone.visit().zone) {
        for (std::uint32_t s = pause; s < 3 * corners; s += 3) exec::prefetch(&ahead.side(s));
        exec::prefetch(&domain.face_nodes[ahead.side_number(pause * (3 * corners - 1) / 2)]);
        exec::prefetch(&domain.corners[visit->first_corner + pause * (corners - 1) / 2]);
      }
    };
    if (zone.corners() != 8 || (zone.visit().plan & Visit::is_cyclic) != 0) {
      for (std::uint32_t pause = 0; pause < HexahedronByEdges<N, false>::pauses; ++pause)
        fetch(pause);
      solve(zone);
    } else if (sweep.closure == Closure::second_order) {
      HexahedronByEdges<N, true>::solve(zone, fetch);
    } else {
      HexahedronByEdges<N, false>::solve(zone, fetch);
    }
  }

  FLUENCE_FUNCTION void solve(ZoneTask<N> const& zone) const {
    bool const is_second_order = Known == Solvers::all || !exec::launches_on_gpu
                                     ? sweep.closure == Closure::second_order
                                     : Known != Solvers::upstream;
    if (exec::launches_on_gpu && Known != Solvers::tetrahedra &&
        (zone.visit().plan & Visit::is_aligned) != 0) {
      solve_aligned_hexahedron(zone, is_second_order);
    } else if (!is_second_order || zone.corners() == 8) {
      CornerBalance<N>::solve(zone, is_second_order);
    } else if (zone.corners() == 4) {
      solve_tetrahedron(zone);
    } else if (zone.corners() == 5) {
      PrismOrPyramid<5, N>::solve(zone);
    } else {
      PrismOrPyramid<6, N>::solve(zone);
    }
  }
};

/// The largest that leaves few threads without a group.
inline std::uint32_t team_size_for(std::uint32_t groups) {
  if (!exec::launches_on_gpu) return 1;
  std::uint32_t size = 16;
  while (size > smallest_team && (size - groups % size) % size > groups / 6) size /= 2;
  return size;
}

/// Takes as many of the batch's groups as it can in blocks of N, and the rest in smaller ones.
template <int N, Solvers Known, bool MayExtrapolate>
void launch_stage(BatchSweep const& sweep, StageView const& stage, std::uint32_t first_group = 0) {
  std::uint32_t const blocks = (sweep.batch.groups - first_group) / N;
  std::uint32_t const team = team_size_for(blocks);
  std::uint32_t const threads = (blocks + team - 1) / team * team;
  using Stage = SweepStage<N, Known, MayExtrapolate>;
  Stage const kernel{sweep, stage, first_group, blocks, team, threads};
  if constexpr (exec::launches_on_threads) {
    if (blocks > 0) exec::launch_each("sweep", stage.visits, SweepZones<Stage>{kernel});
  } else {
    exec::chain_each("sweep", stage.visits * threads, kernel, stage.follows_another);
  }
  if constexpr (N > 1) {
    launch_stage<N / 2, Solvers::all, MayExtrapolate>(sweep, stage, first_group + blocks * N);
  }
}

template <bool MayExtrapolate>
void choose_solvers(BatchSweep const& sweep, StageView const& stage) {
  DomainView const& domain = sweep.state.domain;
  if (sweep.closure == Closure::upstream) {
    launch_stage<1, Solvers::upstream, MayExtrapolate>(sweep, stage);
  } else if (domain.corner_count == 4 * domain.zone_count) {
    launch_stage<1, Solvers::tetrahedra, MayExtrapolate>(sweep, stage);
  } else if (domain.corner_count == 8 * domain.zone_count) {
    launch_stage<1, Solvers::hexahedra, MayExtrapolate>(sweep, stage);
  } else {
    launch_stage<1, Solvers::all, MayExtrapolate>(sweep, stage);
  }
}

/// Only a step's last sweep extrapolates, and a GPU's other kernels are spared its registers.
template <bool OnGpu>
void choose_kernel(BatchSweep const& sweep, StageView const& stage) {
  if constexpr (!OnGpu) {
    DomainView const& domain = sweep.state.domain;
    domain.corner_count == 8 * domain.zone_count
        ? launch_stage<32, Solvers::hexahedra, true>(sweep, stage)
        : launch_stage<16, Solvers::all, true>(sweep, stage);
  } else if (sweep.stored.extrapolation.ratio != 0) {
    choose_solvers<true>(sweep, stage);
  } else {
    choose_solvers<false>(sweep, stage);
  }
}

void sweep_stage(BatchSweep const& sweep, StageView const& stage) {
  if (stage.visits > 0) choose_kernel<exec::launches_on_gpu>(sweep, stage);
}

}  // namespace fluence::radiation
