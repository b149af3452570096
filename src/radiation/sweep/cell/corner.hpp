#pragma once

#include "radiation/sweep/cell/closure.hpp"
#include "radiation/sweep/cell/zone_task.hpp"

namespace fluence::radiation {

/// The published closure takes all of the streaming term, volume direction . gradient, to be along
/// the edge that it looks down, which is of first order in thin zones unless the flux varies along
/// that edge alone. This takes away the parts along a hexahedron's other two edges, which show in
/// how the inflow varies over the face opposite. On a face that the direction grazes, what is left
/// is mostly error and would make the sweep unstable, so it fades.
template <int N>
FLUENCE_FUNCTION Lanes<N> along_edge(Lanes<N> streaming, ZoneTask<N> const& zone, std::uint32_t c,
                                     int axis, double flow, Lanes<N> const& opposite) {
  double steepest = 4 * flow + 1e-300;
  FLUENCE_UNROLL
  for (int step = 1; step < 3; ++step) {
    int const sideways = (axis + step) % 3;
    double const inner = zone.inner_flow(3 * c + sideways);
    steepest = max(steepest, std::abs(inner));
    std::uint32_t const beside = 3 * (c ^ cube_place(1U << sideways)) + axis;
    Lanes<N> const there = zone.outer_flow(beside) < 0 ? zone.upwind_flux(beside) : opposite;
    streaming = multiply_add(-0.5 * inner, there - opposite, streaming);
  }
  return exec::quotient(4 * flow, steepest) * streaming;
}

/// One corner in upstream corner balance: what it is given, and then what it passes on.
template <int Degree, int N>
struct CornerProblem {
  using Real = Lanes<N>;

  std::uint32_t corner;
  Real isotropic;  ///< the source from emission and scattering
  Real old;        ///< the source that the old flux gives
  Real inflow;     ///< through inner faces, from corners already solved

  // For each side, in any order at a hexahedron's corner.
  int sides[Degree];
  double outer[Degree];  ///< the flows
  double inner[Degree];  ///< where it `feeds`
  bool feeds[Degree];    ///< whether `inner` flows out; either, if it is 0
  Real upwind[Degree];   ///< 0 where `outer` does not flow in
  Real beyond[Degree];   ///< the mate's whole source, likewise

  struct Solution {
    Real flux;
    Real rest;            ///< above the baseline
    Real loss;            ///< what a unit of flux loses, to collisions and through the faces
    Real passed[Degree];  ///< to each mate
  };

  /// Balances what flows in, flows out, collides and is emitted.
  FLUENCE_FUNCTION Solution solve(ZoneTask<N> const& zone, bool is_second_order) const {
    double const volume = zone.volume(corner);
    Real const depth = volume * zone.opacity();
    Solution found;
    Real gain = 0;
    double outflow = 0;
    FLUENCE_UNROLL
    for (int k = 0; k < Degree; ++k) {
      found.passed[k] = 0;
      outflow += outer[k] > 0 ? outer[k] : 0;
      gain = multiply_add(-outer[k], upwind[k], gain);
      if (feeds[k]) {
        outflow += inner[k];
        found.passed[k] = excess(zone, k, volume, depth, is_second_order);
        gain = gain - found.passed[k];
      }
    }
    Real const baseline = zone.baseline(isotropic);
    gain = multiply_add(-outflow, baseline, gain);
    gain = multiply_add(volume, zone.unmatched(isotropic, old), gain);
    found.loss = depth + outflow;
    found.rest = (gain + inflow) / found.loss;
    found.flux = baseline + found.rest;
    FLUENCE_UNROLL
    for (int k = 0; k < Degree; ++k) {
      if (feeds[k]) found.passed[k] = multiply_add(inner[k], found.flux, found.passed[k]);
    }
    return found;
  }

 private:
  FLUENCE_FUNCTION Real excess(ZoneTask<N> const& zone, int k, double volume, Real const& depth,
                               bool is_second_order) const {
    bool is_lit = outer[k] < 0;
    Real opposite = upwind[k];
    if (int const next = (k + 1) % Degree; Degree == 4 && outer[next] < 0) {
      double const flow = min(outer[k], 0.0);
      opposite = (flow * upwind[k] + outer[next] * upwind[next]) / (flow + outer[next]);
      is_lit = true;
    }
    Real const source = isotropic + old;
    Real const rise = beyond[k] - source;
    Real streaming = volume * multiply_add(0 - zone.opacity(), opposite, source);
    if (is_second_order) {
      streaming = along_edge(streaming, zone, corner, sides[k], inner[k], opposite);
    }
    Real const closed = excess_flow(inner[k], depth, streaming, volume * rise);
    Real const unlit = 0.5 * inner[k] * zone.mean_free_path() * rise;  // the closure's g is 0
    return is_lit ? closed : unlit;
  }
};

}  // namespace fluence::radiation
