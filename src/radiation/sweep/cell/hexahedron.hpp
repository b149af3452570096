#pragma once

#include "radiation/sweep/cell/corner.hpp"

namespace fluence::radiation {

/// Solves an aligned hexahedron (see Visit) by upstream corner balance. Bit k of a turn says
/// whether its corner is the downwind end of its edge along the plan's axis k. So which turn feeds
/// which is known when compiling, all stays in registers, and the zone's inflow is asked for at
/// once.
template <int N>
FLUENCE_FUNCTION void solve_aligned_hexahedron(ZoneTask<N> const& zone, bool is_second_order) {
  using Real = Lanes<N>;
  constexpr std::uint32_t turns = 8;
  auto const corner_of = [&](std::uint32_t turn) { return zone.corner_in_turn(turn, turns); };
  auto const is_upwind = [](std::uint32_t turn, int k) { return (turn >> k & 1) == 0; };
  std::uint32_t const first_bit = cube_place(corner_of(0)) ^ cube_place(corner_of(1));
  int const first_axis = static_cast<int>(first_bit / 2);
  int const axes[3] = {first_axis, (first_axis + 1) % 3, (first_axis + 2) % 3};

  Real isotropic[turns];
  Real old[turns];
  zone.read_sources(turns, corner_of, isotropic, old);
  Real upwind[turns][3];
  Real inflow[turns];
  FLUENCE_UNROLL
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    inflow[turn] = 0;
    FLUENCE_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (is_upwind(turn, k)) upwind[turn][k] = zone.upwind_flux(3 * corner_of(turn) + axes[k]);
    }
  }

  Real flux[turns];
  exec::forget_loads();
  FLUENCE_UNROLL
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    CornerProblem<3, N> problem;
    problem.corner = corner_of(turn);
    problem.isotropic = isotropic[turn];
    problem.old = old[turn];
    problem.inflow = inflow[turn];
    bool is_crossed[3] = {};  // whether the mate's edge flows against this corner's
    FLUENCE_UNROLL
    for (int k = 0; k < 3; ++k) {
      std::uint32_t const s = 3 * problem.corner + axes[k];
      problem.sides[k] = axes[k];
      problem.outer[k] = zone.outer_flow(s);
      problem.feeds[k] = false;
      problem.upwind[k] = 0;
      if (problem.outer[k] < 0) {
        problem.upwind[k] = is_upwind(turn, k) ? upwind[turn][k] : zone.upwind_flux(s);
      }
      if (!is_upwind(turn, k)) continue;
      std::uint32_t const mate = turn | 1U << k;
      is_crossed[k] =
          k > 0 && ((cube_place(problem.corner) ^ cube_place(corner_of(mate))) & first_bit) != 0;
      problem.inner[k] = zone.inner_flow(s);
      problem.feeds[k] = N == 1 || problem.inner[k] > 0;  // a GPU does better with no branch
      Real const straight = isotropic[mate] + old[mate];
      Real const crossed = isotropic[mate ^ 1] + old[mate ^ 1];
      problem.beyond[k] = is_crossed[k] ? crossed : straight;
    }

    auto const found = problem.solve(zone, is_second_order);
    zone.store(problem.corner, found.flux, found.rest);
    flux[turn] = found.flux;
    FLUENCE_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (!is_upwind(turn, k)) continue;
      std::uint32_t const mate = turn | 1U << k;
      inflow[mate] = inflow[mate] + (is_crossed[k] ? 0 : found.passed[k]);
      if (k > 0) inflow[mate ^ 1] = inflow[mate ^ 1] + (is_crossed[k] ? found.passed[k] : 0);
    }
  }

  exec::forget_loads();
  FLUENCE_UNROLL
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    FLUENCE_UNROLL
    for (int k = 0; k < 3; ++k) {
      std::uint32_t const s = 3 * corner_of(turn) + axes[k];
      if (zone.outer_flow(s) > 0) flux[turn].store(zone.on_face(s));
    }
  }
}

}  // namespace fluence::radiation
