#pragma once

#include <array>

#include "exec/launch.hpp"
#include "exec/memory.hpp"

/// Reductions: launches that return N numbers to the host, and so wait for the device. The kernel
/// is called as `kernel(i, values)`, and adds its item to `values` (or raises them to it), which
/// start at zero. `scratch` is device memory for at least N numbers.
namespace fluence::exec {
namespace detail {

inline constexpr std::uint32_t host_workers = 64;

#ifdef __HIP__
using Bits = unsigned long long;  // older versions have no atomicMax for signed ones
#else
using Bits = long long;
#endif

template <int N, bool Largest, class Kernel>
struct Reduction {
  Kernel kernel;
  std::uint32_t count;
  std::uint32_t workers;
  double* results;  ///< on a GPU the totals; on a CPU those of each worker

  FLUENCE_FUNCTION void operator()(std::uint32_t worker) const {
    double values[N] = {};
#ifdef FLUENCE_ON_GPU
    for (std::uint32_t i = worker; i < count; i += workers) kernel(i, values);
    for (int n = 0; n < N; ++n) {
      double value = values[n];
      for (int lanes = warp::size() / 2; lanes > 0; lanes /= 2) {
        double const other = warp::shuffle_down(value, lanes);
        value = Largest ? max(value, other) : value + other;
      }
      if (worker % warp::size() != 0) continue;
      if constexpr (Largest) {  // doubles >= 0 are ordered as their bits are
        atomicMax(reinterpret_cast<Bits*>(results + n), Bits(__double_as_longlong(value)));
      } else {
        atomicAdd(results + n, value);
      }
    }
#else
    std::uint32_t const end = (worker + std::uint64_t{1}) * count / workers;
    for (std::uint32_t i = std::uint64_t{worker} * count / workers; i < end; ++i) kernel(i, values);
    for (int n = 0; n < N; ++n) results[N * worker + n] = values[n];
#endif
  }
};

template <int N, bool Largest, class Kernel>
void queue_reduction(char const* name, std::uint32_t count, Kernel const& kernel, double* totals) {
  using Body = Reduction<N, Largest, Kernel>;
#ifdef FLUENCE_GPU_COMPILER
  // Whole warps: enough to keep the memory busy, and few enough that their atomics cost little.
  std::uint32_t const workers =
      min((count / warp::widest + 1) * warp::widest, gpu::resident_threads());
  launcher::run(name, workers, Body{kernel, count, workers, totals});
#else
  std::array<double, std::size_t{N} * host_workers> parts{};
  run_on_cpu(name, host_workers, Body{kernel, count, host_workers, parts.data()},
             count >= fewest_for_threads);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    totals[i % N] = Largest ? max(totals[i % N], parts[i]) : totals[i % N] + parts[i];
  }
#endif
  ++runtime::submissions;
}

template <int N, bool Largest, class Kernel>
std::array<double, N> reduce(char const* name, std::uint32_t count, Kernel const& kernel,
                             Span<double> scratch) {
  assert(scratch.size >= N);
  clear_bytes(scratch.data, N * sizeof(double));
  queue_reduction<N, Largest>(name, count, kernel, scratch.data);
  std::array<double, N> totals{};
  copy_bytes(totals.data(), scratch.data, sizeof(totals));
  return totals;
}

}  // namespace detail

template <int N, class Kernel>
std::array<double, N> sum(char const* name, std::uint32_t count, Kernel const& kernel,
                          Span<double> scratch) {
  return detail::reduce<N, false>(name, count, kernel, scratch);
}

/// Adds the N sums to those in device memory, for later kernels, and does not wait.
template <int N, class Kernel>
void queue_sum(char const* name, std::uint32_t count, Kernel const& kernel, double* sums) {
  detail::queue_reduction<N, false>(name, count, kernel, sums);
}

/// The maxima of values that are neither negative nor NaN.
template <int N, class Kernel>
std::array<double, N> largest(char const* name, std::uint32_t count, Kernel const& kernel,
                              Span<double> scratch) {
  return detail::reduce<N, true>(name, count, kernel, scratch);
}

/// Raises the N values in device memory to those maxima, and does not wait.
template <int N, class Kernel>
void queue_largest(char const* name, std::uint32_t count, Kernel const& kernel, double* maxima) {
  detail::queue_reduction<N, true>(name, count, kernel, maxima);
}

}  // namespace fluence::exec
