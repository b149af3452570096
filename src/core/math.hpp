#pragma once

#include <cmath>

#include "core/portable.hpp"

/// Small functions for kernels. Unlike the standard library's they take values, so device code can
/// pass them namespace-scope constants.
namespace fluence {

template <class T>
FLUENCE_FUNCTION constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
FLUENCE_FUNCTION constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
FLUENCE_FUNCTION constexpr T clamp(T value, T low, T high) {
  return fluence::min(fluence::max(value, low), high);
}

FLUENCE_FUNCTION constexpr double square(double x) { return x * x; }

/// The polynomial c0 + c1 x + c2 x^2 + ...
template <class... Higher>
FLUENCE_FUNCTION constexpr double polynomial([[maybe_unused]] double x, double c0,
                                             Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return c0;
  } else {
    return c0 + x * polynomial(x, higher...);
  }
}

}  // namespace fluence
