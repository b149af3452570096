#pragma once

#ifdef __CUDACC__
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
#ifdef __CUDA_ARCH__
#define FLUENCE_UNROLL _Pragma("unroll")
#else
#define FLUENCE_UNROLL
#endif

namespace fluence {

/// GCC, Clang and nvcc all have this type.
__extension__ using Uint128 = unsigned __int128;

}  // namespace fluence
