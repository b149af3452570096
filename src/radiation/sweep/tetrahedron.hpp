#pragma once

#include "radiation/sweep/zone_task.hpp"

namespace fluence::radiation {

/// Solves a tetrahedron with a linear flux. In each corner's balance the flow through its faces is
/// then that of the zone's one gradient, plus the jumps where radiation enters:
///
///     (opacity volume + entering) flux + streaming = volume source + inflow,
///     streaming = sum over corners of (net flow out of their outer faces) flux / 4.
///
/// This is the lumped linear discontinuous method. Unlike the upstream closure it is of second
/// order on tetrahedra, and has their true diffusion limit.
template <int N>
FLUENCE_FUNCTION void solve_tetrahedron(ZoneTask<N> const& zone) {
  using Real = Lanes<N>;
  constexpr int corners = 4;
  double net[corners];
  double entering[corners];
  Real baseline[corners];
  Real loss[corners];  // what multiplies the rest of the flux, above its baseline
  Real gain[corners];
  int last = 0;
  double least = infinity;
  FLUENCE_UNROLL
  for (int c = 0; c < corners; ++c) {
    Corner const corner = zone.corner(c);
    Real const isotropic = zone.isotropic_source(c);
    baseline[c] = zone.baseline(isotropic);
    gain[c] = corner.volume * zone.unmatched(isotropic, zone.old_source(c));
    net[c] = entering[c] = 0;
    for (int k = 0; k < 3; ++k) {
      Side const side = zone.side(corner.first_side + k);
      double const flow = zone.flow(side.outer);
      net[c] += flow;
      if (flow >= 0) continue;
      entering[c] -= flow;
      gain[c] =
          gain[c] - flow * (zone.upwind_flux(corner.first_side + k, side.across) - baseline[c]);
    }
    loss[c] = zone.opacity() * corner.volume + entering[c];
    if (entering[c] < least) {
      least = entering[c];
      last = c;
    }
  }

  // In a void, the corner where least enters may have no loss to divide by. The other three are
  // eliminated, to leave weight * streaming = known + its net flow * its rest.
  Real weight = corners;
  Real known = 0;
  Real last_loss = 0;
  Real last_gain = 0;
  double last_net = 0;
  FLUENCE_UNROLL
  for (int c = 0; c < corners; ++c) {
    known = known + net[c] * baseline[c];
    if (c == last) {
      last_loss = loss[c];
      last_gain = gain[c];
      last_net = net[c];
    } else {
      Real const share = net[c] / loss[c];
      weight = weight + share;
      known = known + share * gain[c];
    }
  }
  Real const last_rest = (weight * last_gain - known) / (last_net + weight * last_loss);
  Real const streaming = (known + last_net * last_rest) / weight;
  FLUENCE_UNROLL
  for (int c = 0; c < corners; ++c) {
    Real const rest = c == last ? last_rest : (gain[c] - streaming) / loss[c];
    zone.store(c, baseline[c] + rest, rest);
  }
}

}  // namespace fluence::radiation
