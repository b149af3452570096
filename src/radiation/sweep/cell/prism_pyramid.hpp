#pragma once

#include "radiation/sweep/cell/lumping.hpp"

namespace fluence::radiation {

/// Solves a prism, of 6 corners, or a pyramid, of 5, by the method of `solve_tetrahedron`. The
/// gradient is now each corner's own, from the rise of the flux along its three edges:
///
///     volume direction . gradient + jumps where radiation enters + collisions = volume source.
///
/// That is exact for a linear flux, so it is of second order and has the diffusion limit. The
/// corners are solved together, and so need no upwind order.
///
/// The first term is that of simple corner balance, with the mean of two corners on the face
/// between them, plus an amendment. In a thick zone the amendment acts on source / opacity, which
/// has the flux's gradient. The current then flows between corners as the acceleration assumes.
template <int Corners, int N>
class PrismOrPyramid {
  using Real = Lanes<N>;
  using Equations = Real[Corners][Corners + 1];  ///< each ends with its right-hand side

  static constexpr bool has_apex = Corners == 5;  // its last corner, which has four edges
  static constexpr int sides = 3 * Corners + (has_apex ? 1 : 0);
  FLUENCE_FUNCTION static constexpr int corner_of(int s) { return s / 3 < Corners ? s / 3 : 4; }

  /// Row c of their sum, times the corners' fluxes, is corner c's volume direction . gradient.
  struct Streaming {
    double simple[Corners][Corners] = {};
    double amendment[Corners][Corners] = {};
  };

 public:
  FLUENCE_FUNCTION static void solve(ZoneTask<N> const& zone) {
    Real isotropic[Corners];
    Real old[Corners];
    zone.read_sources(
        Corners, [](std::uint32_t c) { return c; }, isotropic, old);
    double volume = 0;
    for (int c = 0; c < Corners; ++c) volume += zone.volume(c);
    double shares[Corners];  // of the volume
    Real baseline[Corners];
    Real source[Corners];
    Real mean_source = 0;
    for (int c = 0; c < Corners; ++c) {
      shares[c] = exec::quotient(zone.volume(c), volume);
      baseline[c] = zone.baseline(isotropic[c]);
      source[c] = zone.unmatched(isotropic[c], old[c]);
      mean_source = multiply_add(shares[c], source[c], mean_source);
    }

    Streaming const streaming = find_streaming(zone, shares);
    Real const thickness = 4 * zone.width() * zone.opacity();
    Real const on_flux = 1 / multiply_add(thickness, thickness, 1);
    Real const on_source = thickness * thickness * on_flux * zone.mean_free_path();
    Real const unlumped = unlumped_share(zone);
    Equations equations;  // for the rest of the flux, above its baseline
    for (int c = 0; c < Corners; ++c) {
      Real const depth = zone.volume(c) * zone.opacity();
      Real const shared = unlumped * depth;
      Real gain = zone.volume(c) * multiply_add(unlumped, mean_source - source[c], source[c]);
      for (int j = 0; j < Corners; ++j) {
        double const simple = streaming.simple[c][j];
        double const amendment = streaming.amendment[c][j];
        equations[c][j] = multiply_add(shares[j], shared, multiply_add(amendment, on_flux, simple));
        gain = multiply_add(simple + amendment, baseline[c] - baseline[j], gain);
        gain = multiply_add(amendment * on_source, source[c] - source[j], gain);
      }
      equations[c][c] = equations[c][c] + (depth - shared);
      equations[c][Corners] = gain;
    }
    for (int s = 0; s < sides; ++s) {
      double const flow = zone.outer_flow(s);
      if (flow >= 0) continue;
      int const c = corner_of(s);
      equations[c][c] = equations[c][c] - flow;
      equations[c][Corners] =
          multiply_add(flow, baseline[c] - zone.upwind_flux(s), equations[c][Corners]);
    }

    Real flux[Corners];
    eliminate(equations, flux);
    for (int c = 0; c < Corners; ++c) {
      Real const rest = flux[c];
      flux[c] = baseline[c] + rest;
      zone.store(c, flux[c], rest);
    }
    for (int s = 0; s < sides; ++s) {
      if (zone.outer_flow(s) > 0) flux[corner_of(s)].store(zone.on_face(s));
    }
  }

 private:
  /// The amendment must only move energy between the corners. That settles an apex, and leaves an
  /// uneven prism a little to share out.
  FLUENCE_FUNCTION static Streaming find_streaming(ZoneTask<N> const& zone,
                                                   double const (&shares)[Corners]) {
    Streaming streaming;
    double moved[Corners] = {};
    for (int s = 0; s < sides; ++s) {
      int const c = corner_of(s);
      std::uint32_t const mate = zone.mate(s);
      auto const add_rise = [&](double* row, double weight) {
        row[mate] += weight;
        row[c] -= weight;
      };
      double const simple = 0.5 * zone.inner_flow(s);
      add_rise(streaming.simple[c], simple);
      if (has_apex && c == 4) continue;
      double const amendment = zone.side(s).gradient_weight * zone.outer_flow(s) - simple;
      add_rise(streaming.amendment[c], amendment);
      add_rise(moved, amendment);
    }
    for (int c = has_apex ? 4 : 0; c < Corners; ++c) {
      double const share = has_apex ? 1 : shares[c];
      for (int j = 0; j < Corners; ++j) streaming.amendment[c][j] -= share * moved[j];
    }
    return streaming;
  }

  /// Gaussian elimination. It needs no pivoting, as streaming and collisions both damp the flux.
  FLUENCE_FUNCTION static void eliminate(Equations& equations, Real (&solution)[Corners]) {
    for (int c = 0; c < Corners; ++c) {
      Real const inverse = 1 / equations[c][c];
      for (int j = c + 1; j <= Corners; ++j) {
        Real const scaled = equations[c][j] = inverse * equations[c][j];
        for (int row = c + 1; row < Corners; ++row) {
          equations[row][j] = equations[row][j] - equations[row][c] * scaled;
        }
      }
    }
    for (int c = Corners - 1; c >= 0; --c) {
      solution[c] = equations[c][Corners];
      for (int j = c + 1; j < Corners; ++j)
        solution[c] = solution[c] - equations[c][j] * solution[j];
    }
  }
};

}  // namespace fluence::radiation
