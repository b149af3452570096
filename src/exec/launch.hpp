#pragma once

#include <cstdint>
#include <type_traits>

#include "core/math.hpp"
#include "exec/runtime.hpp"

#ifdef FLUENCE_NATIVE_CUDA
#include "exec/launcher_cuda.hpp"
#else
#include "exec/launcher_kokkos.hpp"
#endif

/// A kernel is a trivially copyable functor, called once for each index in no particular order.
/// A source that includes this header is added with fluence_kernel_sources in CMake.
namespace fluence::exec {

#ifdef __CUDACC__
inline constexpr bool launches_on_gpu = true;
#else
inline constexpr bool launches_on_gpu = false;
#endif

/// Whether one thread does all of a launch, so that its items may add to a number plainly.
inline constexpr bool launches_in_series = launcher::is_serial;

/// A number of items that only the device knows, because an earlier kernel counted them.
struct DeviceCount {
  std::uint32_t const* value = nullptr;
  std::uint32_t limit = 0;  ///< the most it can be
};

namespace detail {

/// One of `workers` threads, which share the items by striding over them.
template <class Kernel>
struct Worker {
  static constexpr std::uint32_t warp = 32;

  Kernel kernel;
  DeviceCount count;
  std::uint32_t workers;
  std::uint32_t sparse_warps;

  FLUENCE_FUNCTION void operator()(std::uint32_t worker) const {
    std::uint32_t const end = count.value != nullptr ? *count.value : count.limit;
    // The threads of a warp wait for each other's branches, so a few items are spread thinly.
    if (end < sparse_warps * warp) {
      std::uint32_t const lanes = (end + sparse_warps - 1) / sparse_warps;
      worker = worker % warp < lanes ? worker / warp * lanes + worker % warp : end;
    }
    for (std::uint32_t i = worker; i < end; i += workers) kernel(i);
  }
};

}  // namespace detail

/// Queues `kernel(i)` for each i below `count`, which is under 2^31.
template <class Kernel>
void launch(char const* name, DeviceCount count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count.limit == 0) return;
#ifdef __CUDACC__
  std::uint32_t const workers = min(count.limit, cuda::resident_threads());
  std::uint32_t const sparse_warps =
      count.value != nullptr ? min(workers / detail::Worker<Kernel>::warp, cuda::sparse_warps())
                             : 0;
  launcher::run(name, workers, detail::Worker<Kernel>{kernel, count, workers, sparse_warps});
#else
  launcher::run(name, count.value != nullptr ? *count.value : count.limit, kernel);
#endif
  ++runtime::submissions;
}

template <class Kernel>
void launch(char const* name, std::uint32_t count, Kernel const& kernel) {
  launch(name, DeviceCount{nullptr, count}, kernel);
}

/// The same for long items. Each has a thread of its own, with more registers, and they start in
/// order.
template <class Kernel>
void launch_each(char const* name, std::uint32_t count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
  launcher::run<3>(name, count, kernel);
  ++runtime::submissions;
}

/// Adds to a number that other threads add to as well, and returns what it was.
template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
  return launcher::fetch_add(target, amount);
}

/// The same for a real number. The order of the additions, and so their rounding, varies.
FLUENCE_FUNCTION void add(double* target, double amount) { launcher::add(target, amount); }

/// Takes the next ticket from a counter. The threads of a warp that use the same counter share one
/// atomic operation, and get consecutive tickets.
FLUENCE_FUNCTION std::uint32_t take_ticket(std::uint32_t* counter) {
#ifdef __CUDA_ARCH__
  unsigned const peers = __match_any_sync(__activemask(), reinterpret_cast<std::uint64_t>(counter));
  unsigned lanes_below = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes_below));
  unsigned const place = __popc(peers & lanes_below);
  std::uint32_t first = 0;
  if (place == 0) first = atomicAdd(counter, __popc(peers));
  return __shfl_sync(peers, first, __ffs(peers) - 1) + place;
#else
  return fetch_add(counter, std::uint32_t{1});
#endif
}

}  // namespace fluence::exec
