#pragma once

#include <cuda_runtime.h>

/// What the CUDA runtime offers both launchers.
namespace fluence::exec::cuda {

cudaStream_t stream();

/// The most threads worth launching at once: as many as the GPU can hold.
unsigned resident_threads();

/// The warps over which to spread a few items: as many as run without slowing each other.
unsigned sparse_warps();

/// Throws std::runtime_error if a CUDA call, described by `what`, failed.
void check(cudaError_t status, char const* what);

}  // namespace fluence::exec::cuda
