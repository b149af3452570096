#pragma once

#include <vector>

#include "core/span.hpp"

namespace fluence::transport {

/// A run of entries in one of the arrays that kernels read.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class T>
  FLUENCE_FUNCTION Span<T> of(Span<T> all) const {
    return all.subspan(first, count);
  }
};

/// Adds entries to such an array, and returns where they are.
template <class T>
Slice append(std::vector<T>& all, std::vector<T> const& more) {
  Slice const slice{static_cast<std::uint32_t>(all.size()),
                    static_cast<std::uint32_t>(more.size())};
  all.insert(all.end(), more.begin(), more.end());
  return slice;
}

}  // namespace fluence::transport
