#pragma once

#include "radiation/sweep/cell/lumping.hpp"

namespace fluence::radiation {

/// Solves a tetrahedron with a linear flux. In each corner's balance the flow through its faces is
/// then that of the zone's one gradient, plus the jumps where radiation enters:
///
///     (opacity volume + entering) flux + streaming = volume source + inflow,
///     streaming = sum over corners of (net flow out of their outer faces) flux / 4.
///
/// This is the lumped linear discontinuous method. Unlike the upstream closure it is of second
/// order on tetrahedra, and has their true diffusion limit. The `unlumped_share` of the collisions
/// is the same for the four corners, whose volumes are equal, and so joins the streaming term.
template <int N>
FLUENCE_FUNCTION void solve_tetrahedron(ZoneTask<N> const& zone) {
  using Real = Lanes<N>;
  constexpr int corners = 4;
  constexpr int sides = 3 * corners;
  Real isotropic[corners];
  Real old[corners];
  zone.read_sources(
      corners, [](std::uint32_t c) { return c; }, isotropic, old);
  Real upwind[sides];
  FLUENCE_UNROLL
  for (int s = 0; s < sides; ++s) {
    upwind[s] = zone.outer_flow(s) < 0 ? zone.upwind_flux(s) : 0;
  }

  Real const unlumped = unlumped_share(zone);
  Real const lumped = 1 - unlumped;
  double const volume = zone.volume(0);
  Real const depth = volume * zone.opacity();
  Real known = 0;     // of 4 streaming
  Real net[corners];  // what multiplies the rest of the flux there
  Real baseline[corners];
  Real loss[corners];  // what multiplies the rest of the flux, above its baseline
  Real gain[corners];
  int last = 0;
  double least = infinity;
  FLUENCE_UNROLL
  for (int c = 0; c < corners; ++c) {
    baseline[c] = zone.baseline(isotropic[c]);
    Real const source = volume * zone.unmatched(isotropic[c], old[c]);
    gain[c] = lumped * source;
    double net_flow = 0;
    double entering = 0;
    FLUENCE_UNROLL
    for (int s = 3 * c; s < 3 * c + 3; ++s) {
      double const flow = zone.outer_flow(s);
      net_flow += flow;
      if (flow >= 0) continue;
      entering -= flow;
      gain[c] = multiply_add(flow, baseline[c] - upwind[s], gain[c]);
    }
    loss[c] = multiply_add(lumped, depth, entering);
    net[c] = multiply_add(unlumped, depth, net_flow);
    known = multiply_add(net_flow, baseline[c], known) - unlumped * source;
    if (entering < least) {
      least = entering;
      last = c;
    }
  }

  // In a void, the corner where least enters may have no loss to divide by. The other three are
  // eliminated, to leave weight * streaming = known + its net * its rest.
  Real weight = corners;
  Real last_loss = 0;
  Real last_gain = 0;
  Real last_net = 0;
  FLUENCE_UNROLL
  for (int c = 0; c < corners; ++c) {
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
    Real const flux = baseline[c] + rest;
    zone.store(c, flux, rest);
    FLUENCE_UNROLL
    for (int s = 3 * c; s < 3 * c + 3; ++s) {
      if (zone.outer_flow(s) > 0) flux.store(zone.on_face(s));
    }
  }
}

}  // namespace fluence::radiation
