#pragma once

#include "core/portable.hpp"

namespace fluence::radiation {

/// The values of N neighbouring groups, with arithmetic on all at once. A GPU thread takes one
/// group. A CPU takes several, which share the work on the geometry and fill its vector units.
template <int N>
struct Lanes {
  double lane[N];

  Lanes() = default;
  FLUENCE_FUNCTION Lanes(double value) {
    for (double& each : lane) each = value;
  }

  FLUENCE_FUNCTION static Lanes load(double const* from) {
    Lanes values;
    for (int i = 0; i < N; ++i) values.lane[i] = from[i];
    return values;
  }

  FLUENCE_FUNCTION friend Lanes operator+(Lanes a, Lanes const& b) {
    for (int i = 0; i < N; ++i) a.lane[i] += b.lane[i];
    return a;
  }
  FLUENCE_FUNCTION friend Lanes operator-(Lanes a, Lanes const& b) {
    for (int i = 0; i < N; ++i) a.lane[i] -= b.lane[i];
    return a;
  }
  FLUENCE_FUNCTION friend Lanes operator*(Lanes a, Lanes const& b) {
    for (int i = 0; i < N; ++i) a.lane[i] *= b.lane[i];
    return a;
  }
  FLUENCE_FUNCTION friend Lanes operator/(Lanes a, Lanes const& b) {
    for (int i = 0; i < N; ++i) a.lane[i] /= b.lane[i];
    return a;
  }
};

}  // namespace fluence::radiation
