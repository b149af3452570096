#include "radiation/sweep/stage.hpp"

#include "radiation/sweep/corner_balance.hpp"
#include "radiation/sweep/hexahedron.hpp"
#include "radiation/sweep/ports.hpp"
#include "radiation/sweep/tetrahedron.hpp"

namespace fluence::radiation {

/// What a kernel can solve. One that leaves code out needs fewer registers.
enum class Solvers { tetrahedra, first_order, all };

/// One stage, for `blocks` blocks of N groups. Neighbouring threads take the groups of one zone,
/// and so read neighbouring numbers and share its geometry.
template <int N, Solvers Known>
struct SweepStage {
  BatchSweep sweep;
  StageView stage;
  std::uint32_t first_group;
  std::uint32_t blocks;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    Call const call = stage.calls != nullptr ? stage.calls[i / blocks] : Call{i / blocks};
    Leg const leg = stage.legs[call.angle()];
    Visit const visit = sweep.schedule.visits[leg.first_visit + call.place()];
    if (blocks >= 4) prefetch_geometry(visit, i % blocks);
    ZoneTask<N> const zone(sweep, visit, call.angle(), first_group + i % blocks * N,
                           leg.corners_before + visit.corners_before);
    let_in(zone);
    solve(zone);
    let_out(zone);
  }

  /// The solves have no registers to hold the geometry, and read it as they go. Fetching it ahead
  /// pays where several threads share the work.
  FLUENCE_FUNCTION void prefetch_geometry(Visit const& visit, std::uint32_t block) const {
    DomainView const& domain = sweep.state.domain;
    constexpr std::uint32_t per_line = exec::cache_line / sizeof(Side);
    std::uint32_t const first = domain.first_side(visit.first_corner);
    std::uint32_t const end = first + ((visit.plan & Visit::is_aligned) != 0 ? 24 : 12);
    exec::prefetch(&domain.corners[visit.first_corner]);
    for (std::uint32_t s = first + per_line * block; s < end; s += per_line * blocks) {
      exec::prefetch(&domain.sides[s]);
    }
  }

  FLUENCE_FUNCTION void solve(ZoneTask<N> const& zone) const {
    bool const is_second_order = Known == Solvers::all && sweep.closure == Closure::second_order;
    if (Known != Solvers::tetrahedra && (zone.visit().plan & Visit::is_aligned) != 0) {
      solve_aligned_hexahedron(zone, is_second_order);
    } else if (Known == Solvers::tetrahedra ||
               (zone.corners() == 4 && sweep.closure != Closure::upstream)) {
      solve_tetrahedron(zone);
    } else {
      CornerBalance<N>::solve(zone, is_second_order && zone.corners() == 8);
    }
  }
};

/// Takes as many of the batch's groups as it can in blocks of N, and the rest in smaller ones.
template <int N, Solvers Known>
void launch_stage(BatchSweep const& sweep, StageView const& stage, std::uint32_t first_group = 0) {
  std::uint32_t const blocks = (sweep.batch.groups - first_group) / N;
  exec::launch_each("sweep", stage.visits * blocks,
                    SweepStage<N, Known>{sweep, stage, first_group, blocks});
  if constexpr (N > 1) launch_stage<N / 2, Known>(sweep, stage, first_group + blocks * N);
}

template <bool OnGpu>
void choose_kernel(BatchSweep const& sweep, StageView const& stage) {
  DomainView const& domain = sweep.state.domain;
  if constexpr (!OnGpu) {
    launch_stage<8, Solvers::all>(sweep, stage);
  } else if (domain.corner_count == 4 * domain.zone_count && sweep.closure != Closure::upstream) {
    launch_stage<1, Solvers::tetrahedra>(sweep, stage);
  } else if (sweep.closure != Closure::second_order) {
    launch_stage<1, Solvers::first_order>(sweep, stage);
  } else {
    launch_stage<1, Solvers::all>(sweep, stage);
  }
}

void sweep_stage(BatchSweep const& sweep, StageView const& stage) {
  if (stage.visits > 0) choose_kernel<exec::launches_on_gpu>(sweep, stage);
}

}  // namespace fluence::radiation
