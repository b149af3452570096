#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "exec/warp.hpp"

namespace fluence::exec {

/// A group of consecutive items of a `launch_each` that cooperate through one T in shared memory,
/// like a tile of CUDA's cooperative groups. On a GPU `size` is a power of two from `Smallest` to
/// 32 that divides the launch's count. On a CPU it is 1.
template <class T, std::uint32_t Smallest>
class Team {
 public:
  FLUENCE_FUNCTION Team(std::uint32_t item, std::uint32_t size)
      : size_(size), member_(item & (size - 1)) {}

  FLUENCE_FUNCTION std::uint32_t size() const { return size_; }
  FLUENCE_FUNCTION std::uint32_t member() const { return member_; }

#ifdef FLUENCE_ON_GPU
  FLUENCE_FUNCTION T& shared() {
    constexpr std::uint32_t largest_block = 128;  // of either launcher
    __shared__ T all[largest_block / Smallest];
    return all[thread() >> (__ffs(size_) - 1)];
  }

  /// A barrier for the members, after which each sees what the others have written.
  FLUENCE_FUNCTION void sync() const { warp::sync(thread() - member_, size_); }

 private:
  FLUENCE_FUNCTION static std::uint32_t thread() { return threadIdx.y * blockDim.x + threadIdx.x; }
#else
  FLUENCE_FUNCTION T& shared() { return own_; }
  FLUENCE_FUNCTION void sync() const {}

 private:
  T own_;
#endif

  std::uint32_t size_;
  std::uint32_t member_;
};

}  // namespace fluence::exec
