#pragma once

#include <cstddef>
#include <vector>

namespace fluence {

/// Has Linux back this memory now, with huge pages if it can. All of the rank's threads share the
/// work, which is many times as fast as taking a fault on each small page in turn. What the memory
/// held is lost.
void touch_pages(void* memory, std::size_t bytes);

/// `std::vector<T>(size)`, for one that may take gigabytes.
template <class T>
std::vector<T> large_vector(std::size_t size) {
  std::vector<T> values;
  values.reserve(size);
  touch_pages(values.data(), size * sizeof(T));
  values.resize(size);
  return values;
}

}  // namespace fluence
