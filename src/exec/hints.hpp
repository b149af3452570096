#pragma once

#include "core/portable.hpp"

/// Ways to speed a kernel up, which change no more than its rounding.
namespace fluence::exec {

/// Quicker on a GPU than a true division. Good to two units in the last place, where the divisor
/// and its inverse are normal numbers.
FLUENCE_FUNCTION double quotient(double above, double below) {
#ifdef FLUENCE_ON_GPU
  double guess = 0;  // of 20 bits or more
#ifdef __HIP__
  guess = __builtin_amdgcn_rcp(below);
#else
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(below));
#endif
  double const error = fma(-below, guess, 1.0);
  return above * fma(guess, fma(error, error, error), guess);
#else
  return above / below;
#endif
}

/// Starts to load an address into the cache. It does nothing on AMD's GPUs, which have no such
/// instruction.
FLUENCE_FUNCTION void prefetch([[maybe_unused]] void const* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#elif !defined(FLUENCE_ON_GPU)
  __builtin_prefetch(address);
#endif
}

/// A compiler barrier on a GPU: values are loaded again after it, which frees the registers that
/// would have held them.
FLUENCE_FUNCTION void forget_loads() {
#ifdef FLUENCE_ON_GPU
  asm volatile("" ::: "memory");
#endif
}

}  // namespace fluence::exec
