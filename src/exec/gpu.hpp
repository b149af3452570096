#pragma once

// HIP's runtime mirrors CUDA's, so FLUENCE_GPU_API(Malloc) is hipMalloc or cudaMalloc.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define FLUENCE_GPU_API(name) hip##name
#else
#include <cuda_runtime.h>
#define FLUENCE_GPU_API(name) cuda##name
#endif

/// What the GPU's runtime offers both launchers.
namespace fluence::exec::gpu {

#ifdef __HIP__
inline constexpr char const* platform = "hip";
using Properties = hipDeviceProp_t;
#else
inline constexpr char const* platform = "cuda";
using Properties = cudaDeviceProp;
#endif

using Status = FLUENCE_GPU_API(Error_t);
using Stream = FLUENCE_GPU_API(Stream_t);

Stream stream();

/// The most threads worth launching at once: as many as the GPU can hold.
unsigned resident_threads();

/// The warps over which to spread a few items: as many as run without slowing each other.
unsigned sparse_warps();

/// Throws std::runtime_error if a call, described by `what`, failed.
void check(Status status, char const* what);

/// For a call that frees something. If the GPU has failed, another call has said so or will.
void ignore(Status status) noexcept;

}  // namespace fluence::exec::gpu
