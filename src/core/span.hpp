#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "core/portable.hpp"

namespace fluence {

/// A view of an array in host or device memory, which kernels take by value.
template <class T>
struct Span {
  T* data = nullptr;
  std::uint32_t size = 0;

  FLUENCE_FUNCTION T& operator[](std::uint32_t index) const {
    assert(index < size);
    return data[index];
  }

  FLUENCE_FUNCTION Span subspan(std::uint32_t first, std::uint32_t count) const {
    assert(first + count <= size);
    return {data + first, count};
  }

  FLUENCE_FUNCTION T* begin() const { return data; }
  FLUENCE_FUNCTION T* end() const { return data + size; }
};

/// Turns a table's vectors into views where they lie, for host code. Its twin, exec::Uploader,
/// copies them to the device first; a table's `view` function takes either.
struct InPlace {
  template <class T>
  Span<T const> operator()(std::vector<T> const& values) const {
    return {values.data(), static_cast<std::uint32_t>(values.size())};
  }
};

}  // namespace fluence
