#pragma once

#include "exec/reduce.hpp"

/// Kernels whose threads wait for each other. One such launch can do the work of many small ones
/// that depend on each other, each of which would take a GPU some microseconds to start.
namespace fluence::exec {

/// An array of which a block's threads have one copy between them. A kernel may have only one of
/// each type and size.
template <class T, std::uint32_t Size>
class BlockShared {
 public:
#ifdef FLUENCE_ON_GPU
  FLUENCE_FUNCTION T& operator[](std::uint32_t index) {
    __shared__ T items[Size];
    return items[index];
  }
#else
  FLUENCE_FUNCTION T& operator[](std::uint32_t index) { return items_[index]; }

 private:
  T items_[Size];
#endif
};

/// The threads of one item of `launch_blocks`: a GPU's thread block, or one thread of a CPU.
class Block {
 public:
  FLUENCE_FUNCTION Block(std::uint32_t index, std::uint32_t threads)
      : index_(index), threads_(threads) {}

  FLUENCE_FUNCTION std::uint32_t index() const { return index_; }
  FLUENCE_FUNCTION std::uint32_t threads() const { return threads_; }

#ifdef FLUENCE_ON_GPU
  FLUENCE_FUNCTION std::uint32_t thread() const { return threadIdx.x; }

  /// A barrier, after which each thread sees what the others have written. All must reach it.
  FLUENCE_FUNCTION void sync() const { __syncthreads(); }
#else
  FLUENCE_FUNCTION std::uint32_t thread() const { return 0; }
  FLUENCE_FUNCTION void sync() const {}
#endif

  /// Like `launch`, but shared among these threads and followed by a barrier.
  template <class Kernel>
  FLUENCE_FUNCTION void for_each(std::uint32_t count, Kernel const& kernel) const {
    for (std::uint32_t i = thread(); i < count; i += threads_) kernel(i);
    sync();
  }

  /// Likewise for `queue_sum`, of one number.
  template <class Kernel>
  FLUENCE_FUNCTION void sum(std::uint32_t count, Kernel const& kernel, double* total) const {
#ifdef FLUENCE_ON_GPU
    detail::Reduction<1, false, Kernel>{kernel, count, threads_, total}(thread());
#else
    double part = 0;
    for (std::uint32_t i = 0; i < count; ++i) kernel(i, &part);
    *total += part;
#endif
    sync();
  }

 private:
  std::uint32_t index_;
  std::uint32_t threads_;
};

namespace detail {

#ifdef FLUENCE_GPU_COMPILER
template <unsigned Threads, unsigned Resident, class Kernel>
__global__ void __launch_bounds__(Threads, Resident)
    run_block(FLUENCE_IN_PLACE Kernel const kernel) {
  kernel(Block(blockIdx.x, Threads));
}
#endif

}  // namespace detail

/// Queues `kernel(block)` for each of `count` blocks. On a GPU each has `Threads` threads, and
/// `Resident` of them must fit on a multiprocessor at once. A CPU runs them in turn.
template <unsigned Threads = 512, unsigned Resident = 1, class Kernel>
void launch_blocks([[maybe_unused]] char const* name, std::uint32_t count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
#ifdef FLUENCE_GPU_COMPILER
  detail::run_block<Threads, Resident><<<count, Threads, 0, gpu::stream()>>>(kernel);
  gpu::check(FLUENCE_GPU_API(GetLastError)(), name);
#else
  for (std::uint32_t index = 0; index < count; ++index) kernel(Block(index, 1));
#endif
  ++runtime::submissions;
}

}  // namespace fluence::exec
