#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "core/portable.hpp"
#include "exec/thread_team.hpp"

#ifdef FLUENCE_GPU_COMPILER
#include "exec/gpu.hpp"
#endif

/// Launches kernels in Kokkos's default execution space.
namespace fluence::exec::launcher {

using Space = Kokkos::DefaultExecutionSpace;

/// Whether the space is a CPU's threads.
#if defined(FLUENCE_GPU_COMPILER) || \
    !(defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// The instance that works on the runtime's stream.
Space const& space();

/// On a GPU, `Blocks` is the launch bound: the blocks that must fit on a multiprocessor at once,
/// which limits the registers.
template <unsigned Blocks = 4, class Body>
void run(char const* name, std::uint32_t count, Body const& body) {
  if (count == 0) return;
  // HintLightWeight passes the functor as a kernel argument. Through constant memory, each launch
  // would wait for the one before.
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>,
                                     Kokkos::LaunchBounds<128, Blocks>,
                                     Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  Kokkos::parallel_for(name, Policy(space(), 0, count), body);
#ifdef FLUENCE_GPU_COMPILER
  gpu::check(FLUENCE_GPU_API(GetLastError)(), name);  // Kokkos looks only when it checks bounds
#endif
}

template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
#ifdef FLUENCE_GPU_COMPILER
  return Kokkos::atomic_fetch_add(target, amount);
#else
  if (has_threads && thread_team::in_parallel) return Kokkos::atomic_fetch_add(target, amount);
  T const before = *target;
  *target += amount;
  return before;
#endif
}

FLUENCE_FUNCTION void add(double* target, double amount) {
#ifdef FLUENCE_ON_GPU
  atomicAdd(target, amount);
#else
  fetch_add(target, amount);
#endif
}

}  // namespace fluence::exec::launcher
