#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace fluence::exec {

/// Atomically sets `word` to `value` if it is still 0. Returns whether it now holds `value`,
/// whichever thread stored that.
FLUENCE_FUNCTION bool claim(std::uint64_t* word, std::uint64_t value) {
#ifdef FLUENCE_ON_GPU
  std::uint64_t seen = *word;  // a stale 0 only costs the atomic
  if (seen == 0) seen = atomicCAS(reinterpret_cast<unsigned long long*>(word), 0ULL, value);
#else
  std::uint64_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  if (seen == 0) seen = __sync_val_compare_and_swap(word, 0, value);
#endif
  return seen == 0 || seen == value;
}

}  // namespace fluence::exec
