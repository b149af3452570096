#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "exec/gpu.hpp"

/// The native launcher, for CUDA and HIP. No distribution packages Kokkos with those spaces; with
/// this, a GPU build needs only nvcc or hipcc.
namespace fluence::exec::launcher {

inline constexpr unsigned block_size = 128;
inline constexpr bool has_threads = false;

template <unsigned Blocks, class Body>
__global__ void __launch_bounds__(block_size, Blocks)
    run_kernel(std::uint32_t count, FLUENCE_IN_PLACE Body const body) {
  std::uint32_t const index = blockIdx.x * block_size + threadIdx.x;
  if (index < count) body(index);
}

/// `Blocks` is the launch bound: the blocks that must fit on a multiprocessor at once, which limits
/// the registers. HIP counts wavefronts on a SIMD unit instead, which on gfx90a is the same limit.
template <unsigned Blocks = 4, class Body>
void run(char const* name, std::uint32_t count, Body const& body) {
  unsigned const blocks = (count + block_size - 1) / block_size;
  run_kernel<Blocks><<<blocks, block_size, 0, gpu::stream()>>>(count, body);
  gpu::check(FLUENCE_GPU_API(GetLastError)(), name);
}

FLUENCE_FUNCTION void add(double* target, double amount) {
#ifdef FLUENCE_ON_GPU
  atomicAdd(target, amount);
#else
  *target += amount;  // never run: this launcher has no host threads
#endif
}

template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
#ifdef FLUENCE_ON_GPU
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(amount));
#else
  return __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

}  // namespace fluence::exec::launcher
