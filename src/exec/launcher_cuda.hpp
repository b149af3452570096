#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "exec/cuda.hpp"

/// The native CUDA launcher. No distribution packages Kokkos with its CUDA space; with this, a GPU
/// build needs only nvcc.
namespace fluence::exec::launcher {

inline constexpr unsigned block_size = 128;
inline constexpr bool is_serial = false;

template <unsigned Blocks, class Body>
__global__ void __launch_bounds__(block_size, Blocks)
    run_kernel(std::uint32_t count, __grid_constant__ Body const body) {
  std::uint32_t const index = blockIdx.x * block_size + threadIdx.x;
  if (index < count) body(index);
}

/// `Blocks` must fit on a multiprocessor at once, which limits the registers.
template <unsigned Blocks = 4, class Body>
void run(char const* name, std::uint32_t count, Body const& body) {
  unsigned const blocks = (count + block_size - 1) / block_size;
  run_kernel<Blocks><<<blocks, block_size, 0, cuda::stream()>>>(count, body);
  cuda::check(cudaGetLastError(), name);
}

FLUENCE_FUNCTION void add(double* target, double amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(target, amount);
#else
  *target += amount;  // never run: this launcher has no host threads
#endif
}

template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(amount));
#else
  return __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

}  // namespace fluence::exec::launcher
