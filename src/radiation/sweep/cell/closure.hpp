#pragma once

#include "core/math.hpp"

namespace fluence::radiation {

/// The upstream closure of Adams, Transp. Theory Stat. Phys. 26 (1997) 385, for an inner face
/// through which `flow`, direction . area, leaves a corner. With t = opacity volume / flow and q =
/// source / opacity, the flux on the face is the corner's plus
///
///     (1 - g) (q' - q) / 2 + g t (q - opposite),    g = N / (N + t D),
///     N = 3 + 4 t + 1.82 t^2,    D = 2 + 4 t + 6 t^2 + 4 t^3,
///
/// where `opposite` comes in through the outer face opposite. `depth` is opacity volume,
/// `streaming` is depth (q - opposite), and `rise` is depth (q' - q). This returns the excess times
/// the flow, multiplied out so that it holds in a void and on a grazing face.
template <class Real>
FLUENCE_FUNCTION Real excess_flow(double flow, Real const& depth, Real const& streaming,
                                  Real const& rise) {
  constexpr double speck = 1e-300;  // for a void with no flow
  double const a = flow;
  double const a2 = a * a;
  Real const n = a2 * multiply_add(depth, multiply_add(1.82, depth, 4 * a), 3 * a2);
  Real const d =
      multiply_add(depth, multiply_add(depth, multiply_add(4.0, depth, 6 * a), 4 * a2), 2 * a2 * a);
  return multiply_add(n, streaming, 0.5 * a * d * rise) / multiply_add(depth, d, n + speck);
}

/// The same over the volume, in fewer operations, for a face with some flow. `streaming` and `rise`
/// are over the volume too.
template <class Real>
FLUENCE_FUNCTION Real excess_per_volume(Real const& t, Real const& streaming, Real const& rise) {
  Real const n = multiply_add(t, multiply_add(1.82, t, 4.0), 3.0);
  Real const half_d = multiply_add(t, multiply_add(t, multiply_add(2.0, t, 3.0), 2.0), 1.0);
  return multiply_add(n, streaming, half_d * rise) / multiply_add(t + t, half_d, n);
}

}  // namespace fluence::radiation
