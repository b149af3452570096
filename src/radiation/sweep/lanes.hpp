#pragma once

#include "core/math.hpp"
#include "exec/hints.hpp"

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

  template <class T>
  FLUENCE_FUNCTION static Lanes load(T const* from) {
    Lanes values;
    for (int i = 0; i < N; ++i) values.lane[i] = from[i];
    return values;
  }

  template <class T>
  FLUENCE_FUNCTION void store(T* to) const {
    for (int i = 0; i < N; ++i) to[i] = static_cast<T>(lane[i]);
  }

  FLUENCE_FUNCTION friend Lanes multiply_add(Lanes a, Lanes const& b, Lanes const& c) {
    for (int i = 0; i < N; ++i) a.lane[i] = fluence::multiply_add(a.lane[i], b.lane[i], c.lane[i]);
    return a;
  }
  FLUENCE_FUNCTION friend Lanes reciprocal(Lanes a) {
    for (double& each : a.lane) each = exec::reciprocal(each);
    return a;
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
  FLUENCE_FUNCTION friend Lanes operator/(Lanes const& a, Lanes const& b) {
    return a * reciprocal(b);
  }
};

}  // namespace fluence::radiation
