#pragma once

#include <cstdlib>

#include "exec/block.hpp"

/// Launches that may start before the kernel ahead of them has ended: CUDA's programmatic dependent
/// launch, on GPUs from the H100 on. A chain of short kernels then hides each one's launch and
/// first loads behind the one before. Elsewhere they are ordinary launches.
///
/// Each thread calls `let_next_start`, then does what needs nothing from the chain, and then calls
/// `wait_for_previous`. The first launch of a chain must not be `early`.
namespace fluence::exec {

FLUENCE_FUNCTION void let_next_start() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Returns once the kernels ahead have ended, and all that they wrote can be read.
FLUENCE_FUNCTION void wait_for_previous() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

#if defined(FLUENCE_GPU_COMPILER) && !defined(__HIP__)

namespace detail {

template <class Kernel>
struct EachThread {
  Kernel kernel;
  std::uint32_t count;

  FLUENCE_FUNCTION void operator()(Block const& block) const {
    std::uint32_t const i = block.index() * block.threads() + block.thread();
    if (i < count) kernel(i);
  }
};

}  // namespace detail

/// As `launch_blocks`.
template <unsigned Threads, unsigned Resident, class Kernel>
void chain_blocks(char const* name, std::uint32_t count, Kernel const& kernel, bool is_early) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
  // Code for an older GPU also runs on a new one, but would not wait.
  static bool const waits = [&] {
    cudaFuncAttributes compiled{};
    gpu::check(cudaFuncGetAttributes(&compiled, detail::run_block<Threads, Resident, Kernel>),
               name);
    char const* const setting = std::getenv("FLUENCE_EARLY_LAUNCH");
    return compiled.ptxVersion >= 90 && (setting == nullptr || *setting != '0');
  }();
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = count;
  config.blockDim = Threads;
  config.stream = gpu::stream();
  config.attrs = &early;
  config.numAttrs = is_early && waits ? 1 : 0;
  gpu::check(cudaLaunchKernelEx(&config, detail::run_block<Threads, Resident, Kernel>, kernel),
             name);
  ++runtime::submissions;
}

/// As `launch_each`.
template <class Kernel>
void chain_each(char const* name, std::uint32_t count, Kernel const& kernel, bool is_early) {
  constexpr unsigned threads = 128;
  chain_blocks<threads, 3>(name, (count + threads - 1) / threads,
                           detail::EachThread<Kernel>{kernel, count}, is_early);
}

#else

template <unsigned Threads, unsigned Resident, class Kernel>
void chain_blocks(char const* name, std::uint32_t count, Kernel const& kernel, bool /*is_early*/) {
  launch_blocks<Threads, Resident>(name, count, kernel);
}

template <class Kernel>
void chain_each(char const* name, std::uint32_t count, Kernel const& kernel, bool /*is_early*/) {
  launch_each(name, count, kernel);
}

#endif

}  // namespace fluence::exec
