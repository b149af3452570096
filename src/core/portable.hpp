#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>  // nvcc includes its own unasked
#endif

/// A GPU's compiler reads a source twice, and FLUENCE_ON_GPU tells its pass for the device.
#if defined(__CUDACC__) || defined(__HIP__)
#define FLUENCE_GPU_COMPILER
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define FLUENCE_ON_GPU
#endif

#ifdef FLUENCE_GPU_COMPILER
#define FLUENCE_HOST_DEVICE __host__ __device__
#else
#define FLUENCE_HOST_DEVICE
#endif

/// Marks an inline function that kernels may call.
#define FLUENCE_FUNCTION FLUENCE_HOST_DEVICE inline

/// Marks a large or rare one, which its callers should not each hold a copy of.
#define FLUENCE_OUTLINED FLUENCE_HOST_DEVICE inline __attribute__((noinline))

/// Unrolls the next loop on a GPU, which can keep an array in registers only if its indices are
/// fixed.
#ifdef FLUENCE_ON_GPU
#define FLUENCE_UNROLL _Pragma("unroll")
#else
#define FLUENCE_UNROLL
#endif

namespace fluence {

/// GCC, Clang and nvcc all have this type.
__extension__ using Uint128 = unsigned __int128;

}  // namespace fluence
