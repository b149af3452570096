#pragma once

#include <cstddef>

#include "core/portable.hpp"

/// Plain operations that a GPU has a quicker way to do.
namespace fluence::exec {

/// Good to a unit in the last place, where both the number and the result are normal.
FLUENCE_FUNCTION double reciprocal(double value) {
#ifdef __CUDA_ARCH__
  double guess = 0;  // of 20 bits
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  double const error = fma(-value, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
#else
  return 1 / value;
#endif
}

inline constexpr std::size_t cache_line = 128;

/// Starts to bring a line into the nearest cache.
FLUENCE_FUNCTION void prefetch(void const* address) {
#ifdef __CUDA_ARCH__
#if PF == 2
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#elif PF == 3
  for (int k = 0; k < 4; ++k) {
    asm volatile("{.reg .u32 x; ld.global.ca.u32 x, [%0];}" ::"l"(
        static_cast<char const*>(address) + 32 * k));
  }
#elif PF != 4
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
#endif
#else
  __builtin_prefetch(address);
#endif
}

}  // namespace fluence::exec
