#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "core/portable.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "exec/cuda.hpp"
#endif

/// Launches kernels in Kokkos's default execution space.
namespace fluence::exec::launcher {

using Space = Kokkos::DefaultExecutionSpace;

#ifdef KOKKOS_ENABLE_SERIAL
inline constexpr bool is_serial = std::is_same_v<Space, Kokkos::Serial>;
#else
inline constexpr bool is_serial = false;
#endif

/// The instance that works on the runtime's stream.
Space const& space();

/// On a GPU, `Blocks` must fit on a multiprocessor at once, which limits the registers.
template <unsigned Blocks = 4, class Body>
void run(char const* name, std::uint32_t count, Body const& body) {
  if (count == 0) return;
  // The hint passes the functor as an argument; through constant memory each launch would wait.
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>,
                                     Kokkos::LaunchBounds<128, Blocks>,
                                     Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  Kokkos::parallel_for(name, Policy(space(), 0, count), body);
}

template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
  if constexpr (is_serial) {
    T const before = *target;
    *target += amount;
    return before;
  } else {
    return Kokkos::atomic_fetch_add(target, amount);
  }
}

FLUENCE_FUNCTION void add(double* target, double amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(target, amount);
#else
  fetch_add(target, amount);
#endif
}

}  // namespace fluence::exec::launcher
