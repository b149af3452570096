#pragma once

#include "exec/launch.hpp"

/// Launches kernels that have more instructions than a multiprocessor's cache holds.
///
/// Warps that are at different places in such a kernel each fetch their own instructions, and can
/// spend most of their time waiting for them. If the warps of a large block begin each item
/// together, one fetch serves them all. The price is that they wait for the slowest.
namespace fluence::exec {

/// How many threads begin each item together.
enum class InStep : std::uint32_t { warp = 32, half_multiprocessor = 256, multiprocessor = 512 };

#if defined(__CUDACC__) && !defined(FLUENCE_KOKKOS)

namespace detail {

/// The threads that fit on a multiprocessor, with 128 registers each.
inline constexpr auto most_in_step = static_cast<std::uint32_t>(InStep::multiprocessor);

/// A grid-stride loop. The grid has some waves, each of `wave_blocks` that fill the GPU once.
template <class Kernel>
__global__ void __launch_bounds__(most_in_step, 1)
    run_in_step(std::uint32_t const* count, std::uint32_t wave_blocks, std::uint32_t sparse_warps,
                __grid_constant__ Kernel const kernel) {
  // Items are dealt to the blocks of a wave in groups, so that even a few use every multiprocessor.
  constexpr std::uint32_t group = launcher::block_size;
  std::uint32_t const block = blockIdx.x % wave_blocks;
  std::uint32_t const worker = (blockIdx.x - block) * blockDim.x +
                               (threadIdx.x / group * wave_blocks + block) * group +
                               threadIdx.x % group;
  std::uint32_t const end = *count;
  std::uint32_t const first = first_item(worker, end, sparse_warps);
  for (std::uint32_t done = 0; done < end; done += gridDim.x * blockDim.x) {
    if (done > 0 && blockDim.x > group) __syncthreads();
    if (done + first < end) kernel(done + first);
    // A loop with atomic operations can part a warp's lanes for good. Rejoin only whole warps:
    // __syncwarp(__activemask()) within the kernel has deadlocked with CUDA 13.
    __syncwarp();
  }
}

}  // namespace detail

template <class Kernel>
void launch_in_step(char const* name, DeviceCount count, InStep together, Kernel const& kernel) {
  if (count.limit == 0) return;
  std::uint32_t const threads = max(static_cast<std::uint32_t>(together), launcher::block_size);
  std::uint32_t const wanted = (count.limit + threads - 1) / threads;
  std::uint32_t const wave_blocks =
      min(wanted, gpu::multiprocessors() * detail::most_in_step / threads);
  // Large blocks end at different times, and later waves fill the gaps.
  std::uint32_t const waves = together == InStep::warp ? 1 : min(wanted / wave_blocks, 4U);
  std::uint32_t const sparse_warps = min(wave_blocks * threads / warp::widest, gpu::sparse_warps());
  detail::run_in_step<<<waves * wave_blocks, threads, 0, gpu::stream()>>>(count.value, wave_blocks,
                                                                          sparse_warps, kernel);
  gpu::check(cudaGetLastError(), name);
  ++runtime::submissions;
}

#else

/// Only the native launcher for CUDA keeps threads in step.
template <class Kernel>
void launch_in_step(char const* name, DeviceCount count, InStep /*together*/,
                    Kernel const& kernel) {
  launch(name, count, kernel);
}

#endif

}  // namespace fluence::exec
