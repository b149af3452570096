#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include "core/portable.hpp"

/// Small functions for kernels. Unlike the standard library's they take values, so device code can
/// pass them namespace-scope constants.
namespace fluence {

/// A GPU has one instruction for these two in single precision.
template <class T>
FLUENCE_FUNCTION constexpr T min(T a, T b) {
#ifdef FLUENCE_ON_GPU
  if constexpr (std::is_same_v<T, float>) {
    if (!__builtin_is_constant_evaluated()) return ::fminf(a, b);
  }
#endif
  return b < a ? b : a;
}

template <class T>
FLUENCE_FUNCTION constexpr T max(T a, T b) {
#ifdef FLUENCE_ON_GPU
  if constexpr (std::is_same_v<T, float>) {
    if (!__builtin_is_constant_evaluated()) return ::fmaxf(a, b);
  }
#endif
  return a < b ? b : a;
}

template <class T>
FLUENCE_FUNCTION constexpr T clamp(T value, T low, T high) {
  return fluence::min(fluence::max(value, low), high);
}

/// The type of a formula in a T: a float stays in single precision, and all else is double.
template <class T>
using RealFor = std::conditional_t<std::is_same_v<T, float>, float, double>;

template <class T>
FLUENCE_FUNCTION constexpr RealFor<T> square(T x) {
  return static_cast<RealFor<T>>(x) * x;
}

/// a b + c, which a GPU fuses. Compilers may not fuse at will, since they would choose differently
/// in different kernels.
template <std::floating_point T>
FLUENCE_FUNCTION constexpr T multiply_add(T a, T b, T c) {
#ifdef FLUENCE_ON_GPU
  if (!__builtin_is_constant_evaluated()) return ::fma(a, b, c);
#endif
  return a * b + c;
}

/// The polynomial c0 + c1 x + c2 x^2 + ...
template <class T, class First, class... Higher>
FLUENCE_FUNCTION constexpr RealFor<T> polynomial([[maybe_unused]] T x, First c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return static_cast<RealFor<T>>(c0);
  } else {
    return multiply_add<RealFor<T>>(x, polynomial(x, higher...), c0);
  }
}

template <class T>
FLUENCE_FUNCTION RealFor<T> interpolate(RealFor<T> low, RealFor<T> high, T fraction) {
  return multiply_add<RealFor<T>>(fraction, high - low, low);
}

}  // namespace fluence
