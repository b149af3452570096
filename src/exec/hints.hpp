#pragma once

#include "core/portable.hpp"

/// Ways to speed a kernel up, which change no more than its rounding.
namespace fluence::exec {

/// Quicker on a GPU than a true division. Good to two units in the last place, where the divisor
/// and its inverse are normal numbers.
FLUENCE_FUNCTION double quotient(double above, double below) {
#ifdef __CUDA_ARCH__
  double guess = 0;  // of 20 bits
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(below));
  double const error = fma(-below, guess, 1.0);
  return above * fma(guess, fma(error, error, error), guess);
#else
  return above / below;
#endif
}

/// Starts to bring what is at an address into the cache.
FLUENCE_FUNCTION void prefetch(void const* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  __builtin_prefetch(address);
#endif
}

/// Stops the compiler from holding in registers, across this point, what it can read again.
FLUENCE_FUNCTION void forget_loads() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

}  // namespace fluence::exec
