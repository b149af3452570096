#pragma once

#include "exec/reduce.hpp"

/// Kernels whose threads wait for each other. One such launch can do the work of many small ones
/// that depend on each other, each of which would take a GPU some microseconds to start.
namespace fluence::exec {

/// The threads of one item of `launch_blocks`: a GPU's thread block, or one thread of a CPU.
class Block {
 public:
  static constexpr std::uint32_t threads = launches_on_gpu ? 512 : 1;

  FLUENCE_FUNCTION explicit Block(std::uint32_t index) : index_(index) {}

  FLUENCE_FUNCTION std::uint32_t index() const { return index_; }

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
    for (std::uint32_t i = thread(); i < count; i += threads) kernel(i);
    sync();
  }

  /// Likewise for `queue_sum`, of one number.
  template <class Kernel>
  FLUENCE_FUNCTION void sum(std::uint32_t count, Kernel const& kernel, double* total) const {
#ifdef FLUENCE_ON_GPU
    detail::Reduction<1, false, Kernel>{kernel, count, threads, total}(thread());
#else
    double part = 0;
    for (std::uint32_t i = 0; i < count; ++i) kernel(i, &part);
    *total += part;
#endif
    sync();
  }

 private:
  std::uint32_t index_;
};

namespace detail {

#ifdef FLUENCE_GPU_COMPILER
template <class Kernel>
__global__ void __launch_bounds__(Block::threads) run_block(FLUENCE_IN_PLACE Kernel const kernel) {
  kernel(Block(blockIdx.x));
}
#endif

}  // namespace detail

/// Queues `kernel(block)` for each of `count` blocks.
template <class Kernel>
void launch_blocks(char const* name, std::uint32_t count, Kernel const& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
#ifdef FLUENCE_GPU_COMPILER
  detail::run_block<<<count, Block::threads, 0, gpu::stream()>>>(kernel);
  gpu::check(FLUENCE_GPU_API(GetLastError)(), name);
#else
  detail::run_on_cpu(
      name, count, [&](std::uint32_t index) { kernel(Block(index)); }, count > 1);
#endif
  ++runtime::submissions;
}

}  // namespace fluence::exec
