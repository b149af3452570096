#pragma once

#include <cstdint>

#include "core/portable.hpp"

/// The threads of a GPU that run in step: NVIDIA's warp of 32 lanes, or AMD's wavefront, which has
/// 64 on Instinct GPUs and 32 on most others.
namespace fluence::exec::warp {

/// A multiple of every size that this build can meet. Device code has the true one, `warpSize`.
#ifdef __HIP__
inline constexpr std::uint32_t widest = 64;
#else
inline constexpr std::uint32_t widest = 32;
#endif

#if defined(__CUDA_ARCH__)

__device__ constexpr std::uint32_t size() { return 32; }

/// The value of the lane that is `lanes` higher. All lanes must call this.
__device__ inline double shuffle_down(double value, int lanes) {
  return __shfl_down_sync(~0U, value, lanes);
}

/// A barrier for `count` consecutive lanes, starting at the block's thread `first`. Each then sees
/// what the others have written.
__device__ inline void sync(std::uint32_t first, std::uint32_t count) {
  __syncwarp(~0U >> (32 - count) << first % 32);
}

/// Adds one to a counter and returns what it was. Lanes with the same counter share one atomic.
__device__ inline std::uint32_t take_ticket(std::uint32_t* counter) {
  unsigned const peers = __match_any_sync(__activemask(), reinterpret_cast<std::uint64_t>(counter));
  unsigned lanes_below = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes_below));
  unsigned const place = __popc(peers & lanes_below);
  std::uint32_t first = 0;
  if (place == 0) first = atomicAdd(counter, __popc(peers));
  return __shfl_sync(peers, first, __ffs(peers) - 1) + place;
}

#elif defined(__HIP_DEVICE_COMPILE__)

__device__ inline std::uint32_t size() { return warpSize; }

__device__ inline double shuffle_down(double value, int lanes) { return __shfl_down(value, lanes); }

/// A wavefront's lanes run in lockstep, so only their loads and stores need ordering.
__device__ inline void sync(std::uint32_t /*first*/, std::uint32_t /*count*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__device__ inline std::uint32_t take_ticket(std::uint32_t* counter) {
  // AMD has no __match_any_sync, so each iteration finds the lanes of one counter. No lane leaves
  // the loop early, since a ballot counts only the active ones.
  using Mask = unsigned long long;
  auto const address = reinterpret_cast<Mask>(counter);
  Mask peers = 0;
  for (Mask left = __ballot(1); left != 0;) {
    bool const matches = __shfl(address, __ffsll(left) - 1) == address;
    Mask const matching = __ballot(matches);
    if (matches) peers = matching;
    left &= ~matching;
  }
  unsigned const place = __popcll(peers & ((Mask{1} << __lane_id()) - 1));
  std::uint32_t first = 0;
  if (place == 0) first = atomicAdd(counter, __popcll(peers));
  return __shfl(first, __ffsll(peers) - 1) + place;
}

#endif

}  // namespace fluence::exec::warp
