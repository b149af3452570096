#pragma once

#ifdef __CUDACC__
#define FLUENCE_HOST_DEVICE __host__ __device__
#else
#define FLUENCE_HOST_DEVICE
#endif

/// Marks an inline function that kernels may call.
#define FLUENCE_FUNCTION FLUENCE_HOST_DEVICE inline

namespace fluence {

/// GCC, Clang and nvcc all have this type.
__extension__ using Uint128 = unsigned __int128;

}  // namespace fluence
