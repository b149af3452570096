#pragma once

#include "core/portable.hpp"

namespace fluence::exec {

/// Whether a condition holds for any thread of a warp. It also rejoins threads that have diverged.
/// All of them must call it, so a launch needs a multiple of `warp::widest` items. On a CPU each
/// item is alone.
FLUENCE_FUNCTION bool any_in_warp(bool condition) {
#if defined(__CUDA_ARCH__)
  return __any_sync(~0U, condition);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __any(condition);
#else
  return condition;
#endif
}

}  // namespace fluence::exec
