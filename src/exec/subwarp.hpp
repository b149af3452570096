#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "exec/warp.hpp"

namespace fluence::exec {

/// `Size` consecutive lanes of a warp, which pass values to each other in registers. All lanes of
/// the warp must make each call together. On a CPU one thread plays all the members, so code loops
/// over the `held` members of its thread, and keeps an array of that many of each value.
template <std::uint32_t Size>
struct Subwarp {
#ifdef FLUENCE_GPU_COMPILER
  static constexpr std::uint32_t threads = Size;
#else
  static constexpr std::uint32_t threads = 1;
#endif
  static constexpr std::uint32_t held = Size / threads;

  /// The value of the member whose number differs from the `i`th held one's in the bits of `mask`.
  FLUENCE_FUNCTION static double partner(double const (&values)[held],
                                         [[maybe_unused]] std::uint32_t i,
                                         [[maybe_unused]] std::uint32_t mask) {
#if defined(__CUDA_ARCH__)
    return __shfl_xor_sync(~0U, values[0], mask);
#elif defined(FLUENCE_ON_GPU)
    return __shfl_xor(values[0], mask);
#else
    return values[(i ^ mask) % held];
#endif
  }

  /// Whether something holds in any lane of the whole warp.
  FLUENCE_FUNCTION static bool any_in_warp(bool holds) {
#if defined(__CUDA_ARCH__)
    return __any_sync(~0U, holds) != 0;
#elif defined(FLUENCE_ON_GPU)
    return __any(holds) != 0;
#else
    return holds;
#endif
  }

  /// A barrier for the whole warp, after which each lane sees what the others have written.
  FLUENCE_FUNCTION static void sync() {
#ifdef FLUENCE_ON_GPU
    warp::sync(0, warp::size());
#endif
  }
};

}  // namespace fluence::exec
