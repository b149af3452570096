#pragma once

#include "radiation/mesh/mesh.hpp"
#include "radiation/sweep/cell/corner.hpp"

namespace fluence::radiation {

/// Solves a zone of any shape by upstream corner balance, one corner after another. Only a
/// hexahedron can be `is_second_order`.
template <int N>
class CornerBalance {
  using Real = Lanes<N>;

  struct Terms {
    Real isotropic[most_corners];  ///< the source from emission and scattering
    Real old[most_corners];        ///< the source that the old flux gives
    Real inflow[most_corners];     ///< through inner faces, from corners already solved
    Real flux[most_corners];
  };

 public:
  FLUENCE_FUNCTION static void solve(ZoneTask<N> const& zone, bool is_second_order) {
    std::uint32_t const corners = zone.corners();
    Terms terms;
    zone.read_sources(
        corners, [](std::uint32_t c) { return c; }, terms.isotropic, terms.old);
    for (Real& inflow : terms.inflow) inflow = 0;

    // Where a twisted zone's corners feed each other in a ring, go round until nothing changes.
    constexpr int most_rounds = 200;
    bool is_last = (zone.visit().plan & Visit::is_cyclic) == 0;
    Real before = 0;
    for (int round = 1;; ++round) {
      Real sum = 0;
      for (std::uint32_t turn = 0; turn < corners; ++turn) {
        std::uint32_t const c = zone.corner_in_turn(turn, corners);
        if (corners == 5 && c == 4) {
          solve_corner<4>(zone, c, terms, false, is_last);
        } else {
          solve_corner<3>(zone, c, terms, is_second_order, is_last);
        }
        sum = sum + terms.flux[c];
      }
      if (is_last) break;
      is_last = true;
      for (int i = 0; i < N && round < most_rounds; ++i) {
        if (std::abs(sum[i] - before[i]) > 1e-15 * std::abs(sum[i])) is_last = false;
      }
      before = sum;
    }
    for (std::uint32_t s = 0; s < side_count(corners); ++s) {
      if (zone.outer_flow(s) > 0) terms.flux[min(s / 3, corners - 1)].store(zone.on_face(s));
    }
  }

 private:
  template <int Degree>
  FLUENCE_FUNCTION static void solve_corner(ZoneTask<N> const& zone, std::uint32_t c, Terms& terms,
                                            bool is_second_order, bool is_last) {
    CornerProblem<Degree, N> problem;
    problem.corner = c;
    problem.isotropic = terms.isotropic[c];
    problem.old = terms.old[c];
    problem.inflow = terms.inflow[c];
    std::uint32_t mates[Degree];
    FLUENCE_UNROLL
    for (int k = 0; k < Degree; ++k) {
      std::uint32_t const s = 3 * c + k;
      mates[k] = zone.mate(s);
      problem.sides[k] = k;
      problem.outer[k] = zone.outer_flow(s);
      problem.inner[k] = zone.inner_flow(s);
      problem.feeds[k] = problem.inner[k] > 0;
      problem.upwind[k] = problem.outer[k] < 0 ? zone.upwind_flux(s) : 0;
      problem.beyond[k] = terms.isotropic[mates[k]] + terms.old[mates[k]];
    }
    auto const found = problem.solve(zone, is_second_order);
    terms.flux[c] = found.flux;
    terms.inflow[c] = 0;
    FLUENCE_UNROLL
    for (int k = 0; k < Degree; ++k) {
      terms.inflow[mates[k]] = terms.inflow[mates[k]] + found.passed[k];
    }
    if (is_last) zone.store(c, found.flux, found.rest);
  }
};

}  // namespace fluence::radiation
