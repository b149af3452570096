#pragma once

#include <bit>
#include <cstdint>

#include "core/portable.hpp"

namespace fluence::exec {

/// std::countr_zero, which kernels cannot call, of a word that is not 0.
FLUENCE_FUNCTION int trailing_zeros(std::uint32_t word) {
#ifdef FLUENCE_ON_GPU
  return __ffs(static_cast<int>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

}  // namespace fluence::exec
