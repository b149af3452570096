#pragma once

#include "exec/launch.hpp"

/// Persistent threads: as many as the device runs at once, each of which takes work until there is
/// none left. They go round their loop in teams, since warps that are at different places in a
/// large kernel spend most of their time waiting for instructions.
namespace fluence::exec {

#if defined(__CUDACC__) && !defined(FLUENCE_KOKKOS)
inline constexpr bool teams_are_blocks = true;
#else
inline constexpr bool teams_are_blocks = false;  ///< they are warps, or on a CPU single threads
#endif

/// As many as fit on a multiprocessor, with 128 registers each.
inline constexpr std::uint32_t persistent_block = 512;

/// The items of `launch_persistent`.
inline std::uint32_t persistent_threads() {
#ifdef FLUENCE_GPU_COMPILER
  return gpu::multiprocessors() * persistent_block;
#else
  return max<std::uint32_t>(detail::fewest_for_threads, threads());
#endif
}

/// Waits for the thread's team, and says whether a condition holds for any of it. All must call it.
FLUENCE_FUNCTION bool any_in_team(bool condition) {
#if defined(__CUDA_ARCH__)
  return teams_are_blocks ? __syncthreads_or(condition) : __any_sync(~0U, condition);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __any(condition);
#else
  return condition;
#endif
}

/// Brings the threads of a warp together again, after they have diverged. All must call it.
FLUENCE_FUNCTION void rejoin_warp() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

#if defined(__CUDACC__) && !defined(FLUENCE_KOKKOS)

namespace detail {

template <class Kernel>
__global__ void __launch_bounds__(persistent_block, 1)
    run_persistent(__grid_constant__ Kernel const kernel) {
  kernel(blockIdx.x * persistent_block + threadIdx.x);
}

}  // namespace detail

template <class Kernel>
void launch_persistent(char const* name, Kernel const& kernel) {
  detail::run_persistent<<<gpu::multiprocessors(), persistent_block, 0, gpu::stream()>>>(kernel);
  gpu::check(cudaGetLastError(), name);
  ++runtime::submissions;
}

#else

template <class Kernel>
void launch_persistent(char const* name, Kernel const& kernel) {
  launch(name, persistent_threads(), kernel);
}

#endif

}  // namespace fluence::exec
