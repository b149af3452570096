#pragma once

#include <cstdint>
#include <type_traits>

#include "core/math.hpp"
#include "core/span.hpp"
#include "exec/device.hpp"
#include "exec/runtime.hpp"
#include "exec/thread_team.hpp"
#include "exec/warp.hpp"

#ifdef FLUENCE_KOKKOS
#include "exec/launcher_kokkos.hpp"
#else
#include "exec/launcher_native.hpp"
#endif

/// A kernel is a trivially copyable functor, called once for each index in no particular order.
/// A source that includes this header is added with fluence_kernel_sources in CMake.
namespace fluence::exec {

#ifdef FLUENCE_GPU_COMPILER
inline constexpr bool launches_on_gpu = true;
#else
inline constexpr bool launches_on_gpu = false;
#endif

/// Whether a CPU's threads may share a launch.
inline constexpr bool launches_on_threads = launcher::has_threads;

/// A number of items that only the device knows, because an earlier kernel counted them.
struct DeviceCount {
  std::uint32_t const* value = nullptr;
  std::uint32_t limit = 0;  ///< the most it can be
};

namespace detail {

/// Divergent threads of a warp run in turn, so a few items are spread over `sparse_warps`. This
/// gives a worker's first item, or `end` if it has none.
FLUENCE_FUNCTION std::uint32_t first_item(std::uint32_t worker, std::uint32_t end,
                                          std::uint32_t sparse_warps) {
  constexpr std::uint32_t width = warp::widest;
  if (end >= sparse_warps * width) return worker;
  std::uint32_t const lanes = (end + sparse_warps - 1) / sparse_warps;
  return worker % width < lanes ? worker / width * lanes + worker % width : end;
}

/// A grid-stride loop: each of `workers` GPU threads calls the kernel for every `workers`th item.
template <class Kernel>
struct GridStrideLoop {
  Kernel kernel;
  DeviceCount count;
  std::uint32_t workers;
  std::uint32_t sparse_warps;

  FLUENCE_FUNCTION void operator()(std::uint32_t worker) const {
    std::uint32_t const end = count.value != nullptr ? *count.value : count.limit;
    for (std::uint32_t i = first_item(worker, end, sparse_warps); i < end; i += workers) kernel(i);
  }
};

/// A launch with fewer items runs on one CPU thread, since waking the others would take longer.
inline constexpr std::uint32_t fewest_for_threads = 128;
inline constexpr std::uint32_t fewest_long_for_threads = 8;

/// Each thread takes the same contiguous range of items in every launch, so its cache stays warm.
template <class Kernel>
void run_on_cpu(char const* name, std::uint32_t count, Kernel const& kernel,
                bool is_worth_threads) {
  if constexpr (launches_on_threads) {
    std::uint64_t const shares = is_worth_threads ? threads() : 1;
    auto const do_share = [&](std::uint64_t share) {
      Kernel const own = kernel;  // a copy, which no store in the loop can alias
      std::uint32_t const end = (share + 1) * count / shares;
      for (std::uint32_t i = share * count / shares; i < end; ++i) own(i);
      thread_team::flush();
    };
    if (shares == 1) return do_share(0);
    thread_team::in_parallel = true;
    launcher::run(name, shares, do_share);
    thread_team::in_parallel = false;
  } else {
    launcher::run(name, count, kernel);
  }
}

}  // namespace detail

/// Queues `kernel(i)` for each i below `count`, which is under 2^31.
template <class Kernel>
void launch(char const* name, DeviceCount count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count.limit == 0) return;
#ifdef FLUENCE_GPU_COMPILER
  std::uint32_t const workers = min(count.limit, gpu::resident_threads());
  std::uint32_t const sparse_warps =
      count.value != nullptr ? min(workers / warp::widest, gpu::sparse_warps()) : 0;
  launcher::run(name, workers,
                detail::GridStrideLoop<Kernel>{kernel, count, workers, sparse_warps});
#else
  std::uint32_t const items = count.value != nullptr ? *count.value : count.limit;
  detail::run_on_cpu(name, items, kernel, items >= detail::fewest_for_threads);
#endif
  ++runtime::submissions;
}

template <class Kernel>
void launch(char const* name, std::uint32_t count, Kernel const& kernel) {
  launch(name, DeviceCount{nullptr, count}, kernel);
}

/// Like `launch`, for items that each take long. On a GPU each has a thread of its own, with more
/// registers, and they start in order.
template <class Kernel>
void launch_each(char const* name, std::uint32_t count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
#ifdef FLUENCE_GPU_COMPILER
  launcher::run<3>(name, count, kernel);
#else
  detail::run_on_cpu(name, count, kernel, count >= detail::fewest_long_for_threads);
#endif
  ++runtime::submissions;
}

/// Atomically adds to an integer, and returns its old value.
template <class T>
FLUENCE_FUNCTION T fetch_add(T* target, T amount) {
  return launcher::fetch_add(target, amount);
}

/// Atomically adds to a real number. The order of the additions, and so their rounding, varies.
FLUENCE_FUNCTION void add(double* target, double amount) { launcher::add(target, amount); }

/// Atomically increments a counter, and returns its old value. The threads of a warp that use the
/// same counter share one atomic operation (warp aggregation), and get consecutive values.
FLUENCE_FUNCTION std::uint32_t take_ticket(std::uint32_t* counter) {
#ifdef FLUENCE_ON_GPU
  return warp::take_ticket(counter);
#else
  return fetch_add(counter, std::uint32_t{1});
#endif
}

/// Adds an item to a list that other threads add to as well, and returns it, to be filled at once.
/// CPU threads buffer their items, so neither the list nor `size` may be read until the launch
/// ends.
template <class T>
FLUENCE_FUNCTION T& append(Span<T> const& list, std::uint32_t* size) {
#ifndef FLUENCE_GPU_COMPILER
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= thread_team::buffer_bytes);
  if (launches_on_threads && thread_team::in_parallel) {
    return *static_cast<T*>(thread_team::buffered_item(list.data, size, sizeof(T)));
  }
#endif
  return list[take_ticket(size)];
}

}  // namespace fluence::exec
