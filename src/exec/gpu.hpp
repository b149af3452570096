#pragma once

// HIP's runtime mirrors CUDA's, so FLUENCE_GPU_API(Malloc) is hipMalloc or cudaMalloc.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define FLUENCE_GPU_API(name) hip##name
#else
#include <cuda_runtime.h>
#define FLUENCE_GPU_API(name) cuda##name
#endif

// Without __grid_constant__, nvcc copies an argument whose address is taken to each thread's stack.
#ifdef __HIP__
#define FLUENCE_IN_PLACE
#else
#define FLUENCE_IN_PLACE __grid_constant__
#endif

/// The parts of the CUDA or HIP runtime that both the Kokkos and the native launcher use.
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

unsigned multiprocessors();

/// How many warps a launch with few items is spread over: as many as run without slowing each
/// other.
unsigned sparse_warps();

/// Throws std::runtime_error if a call, described by `what`, failed.
void check(Status status, char const* what);

/// Discards the status of a call that frees something. If the GPU has failed, another call reports
/// it.
void ignore(Status status) noexcept;

}  // namespace fluence::exec::gpu
