#pragma once

#include "radiation/mesh/mesh.hpp"
#include "radiation/sweep/closure.hpp"
#include "radiation/sweep/zone_task.hpp"

namespace fluence::radiation {

/// Solves a zone of any shape by upstream corner balance, one corner after another.
template <int N>
class CornerBalance {
  using Real = Lanes<N>;

  struct Terms {
    Real isotropic[most_corners];  ///< the source from emission and scattering
    Real old[most_corners];        ///< the source that the old flux gives
    Real inflow[most_corners];     ///< through inner faces, from corners already solved
  };

 public:
  FLUENCE_FUNCTION static void solve(ZoneTask<N> const& zone) {
    Terms terms;
    for (std::uint32_t c = 0; c < most_corners; ++c) {
      if (c >= zone.corners()) continue;
      terms.isotropic[c] = zone.isotropic_source(c);
      terms.old[c] = zone.old_source(c);
      terms.inflow[c] = 0;
    }
    bool const is_amended = zone.corners() < 8 && zone.closure() != Closure::upstream;

    // Where a twisted zone's corners feed each other in a ring, go round until nothing changes.
    constexpr int most_rounds = 200;
    bool is_last = !zone.is_cyclic();
    Real before = 0;
    for (int round = 1;; ++round) {
      if (is_amended) amend_gradients(zone, terms);
      Real sum = 0;
      for (std::uint32_t turn = 0; turn < zone.corners(); ++turn) {
        std::uint32_t const c = zone.corner_in_turn(turn);
        bool const is_apex = zone.corners() == 5 && c == 4;
        sum = sum + (is_apex ? solve_corner<4>(zone, c, terms, is_last)
                             : solve_corner<3>(zone, c, terms, is_last));
      }
      if (is_last) return;
      is_last = true;
      for (int i = 0; i < N && round < most_rounds; ++i) {
        if (std::abs(sum.lane[i] - before.lane[i]) > 1e-15 * std::abs(sum.lane[i])) is_last = false;
      }
      before = sum;
    }
  }

 private:
  /// Balances what flows in, flows out, collides and is emitted; returns the corner's flux.
  template <int Degree>
  FLUENCE_FUNCTION static Real solve_corner(ZoneTask<N> const& zone, std::uint32_t c, Terms& terms,
                                            bool is_last) {
    Corner const corner = zone.corner(c);
    double outflow = 0;
    double inner[Degree];
    std::uint32_t mate[Degree];
    double entering[Degree];  // the flow in through each outer face, or 0
    Real upwind[Degree];
    for (int k = 0; k < Degree; ++k) {
      Side const side = zone.side(corner.first_side + k);
      double const outer = zone.flow(side.outer);
      inner[k] = zone.flow(side.inner);
      mate[k] = zone.mate(side);
      entering[k] = max(-outer, 0.0);
      upwind[k] = outer < 0 ? zone.upwind_flux(corner.first_side + k, side.across) : 0;
      outflow += max(outer, 0.0) + max(inner[k], 0.0);
    }

    Real const source = terms.isotropic[c] + terms.old[c];
    Real gain = 0;
    Real excess[Degree];
    FLUENCE_UNROLL
    for (int k = 0; k < Degree; ++k) {
      excess[k] = 0;
      if (inner[k] > 0) {
        double opposite_flow = entering[k];
        Real opposite = upwind[k];
        if (int const next = (k + 1) % Degree; Degree == 4 && entering[next] > 0) {
          opposite_flow += entering[next];
          opposite = (entering[k] * upwind[k] + entering[next] * upwind[next]) / opposite_flow;
        }
        Real const rise = terms.isotropic[mate[k]] + terms.old[mate[k]] - source;
        if (opposite_flow > 0) {
          Real streaming = corner.volume * (source - zone.opacity() * opposite);
          if (Degree == 3 && zone.closure() == Closure::second_order && zone.corners() == 8) {
            streaming = along_edge(streaming, zone, k, inner, mate, opposite);
          }
          excess[k] = excess_flow(inner[k], corner.volume * zone.opacity(), streaming,
                                  corner.volume * rise);
        } else {  // the closure's g is 0
          excess[k] = 0.5 * inner[k] * zone.mean_free_path() * rise;
        }
      }
      gain = gain + (entering[k] * upwind[k] - excess[k]);
    }

    Real const baseline = zone.baseline(terms.isotropic[c]);
    Real const emitted = corner.volume * zone.unmatched(terms.isotropic[c], terms.old[c]);
    Real const rest = 1 / (zone.opacity() * corner.volume + outflow) *
                      (gain - outflow * baseline + emitted + terms.inflow[c]);
    Real const flux = baseline + rest;

    terms.inflow[c] = 0;
    for (int k = 0; k < Degree; ++k) {
      if (inner[k] > 0) terms.inflow[mate[k]] = terms.inflow[mate[k]] + excess[k] + inner[k] * flux;
    }
    if (is_last) zone.store(c, flux, rest);
    return flux;
  }

  /// In a thick zone the closure puts the mean of two corners on the face between them. At a corner
  /// of a triangle that gives a linear function the wrong gradient, and so gives the zone the wrong
  /// diffusion limit. This moves energy between a prism's or a pyramid's corners to put it right.
  FLUENCE_FUNCTION static void amend_gradients(ZoneTask<N> const& zone, Terms& terms) {
    Real const depth = 4 * zone.width() * zone.opacity();
    Real const weight = depth * depth / (1 + depth * depth) * zone.mean_free_path();
    bool const has_apex = zone.corners() == 5;
    Real moved = 0;
    double volume = 0;
    for (std::uint32_t c = 0; c < (has_apex ? 4 : zone.corners()); ++c) {
      Corner const corner = zone.corner(c);
      Real missing = 0;
      for (int k = 0; k < 3; ++k) {
        Side const side = zone.side(corner.first_side + k);
        std::uint32_t const mate = zone.mate(side);
        Real const rise =
            terms.isotropic[mate] + terms.old[mate] - terms.isotropic[c] - terms.old[c];
        missing =
            missing +
            (side.gradient_weight * zone.flow(side.outer) - 0.5 * zone.flow(side.inner)) * rise;
      }
      terms.inflow[c] = terms.inflow[c] - weight * missing;
      moved = moved + weight * missing;
      volume += corner.volume;
    }
    // The zone keeps its energy. That settles an apex, and leaves a prism little to share out.
    for (std::uint32_t c = has_apex ? 4 : 0; c < zone.corners(); ++c) {
      terms.inflow[c] = terms.inflow[c] + (has_apex ? 1 : zone.corner(c).volume / volume) * moved;
    }
  }

  /// The published closure takes all of the streaming term, volume direction . gradient, to be
  /// along the edge that it looks down, which is of first order in thin zones unless the flux
  /// varies along that edge alone. This takes away the parts along a hexahedron's other two edges,
  /// which show in how the inflow varies over the face opposite. On a face that the direction
  /// grazes, what is left is mostly error and would make the sweep unstable, so it fades.
  FLUENCE_FUNCTION static Real along_edge(Real streaming, ZoneTask<N> const& zone, int k,
                                          double const* inner, std::uint32_t const* mate,
                                          Real const& opposite) {
    double steepest = 4 * inner[k];
    FLUENCE_UNROLL
    for (int j = 0; j < 3; ++j) {
      if (j == k) continue;
      steepest = max(steepest, std::abs(inner[j]));
      std::uint32_t const index = zone.corner(0).first_side + 3 * mate[j] + k;
      Side const side = zone.side(index);
      if (zone.flow(side.outer) >= 0) continue;
      streaming = streaming - 0.5 * inner[j] * (zone.upwind_flux(index, side.across) - opposite);
    }
    return 4 * inner[k] / steepest * streaming;
  }
};

}  // namespace fluence::radiation
