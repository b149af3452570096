#include <algorithm>
#include <numeric>

#include "exec/algorithms.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {

std::size_t PairSorter::run(void* scratch, std::size_t bytes) const {
  std::uint32_t const size = keys().size;
  if (scratch == nullptr) return size * sizeof(std::uint64_t);
  auto* const order = static_cast<std::uint64_t*>(scratch);
  for (std::uint32_t i = 0; i < size; ++i) {
    order[i] = std::uint64_t{keys()[i]} << (64 - key_bits_) | i;
  }
  std::sort(order, order + size);
  for (std::uint32_t i = 0; i < size; ++i) {
    sorted_values_.data()[i] = values()[static_cast<std::uint32_t>(order[i])];
  }
  ++runtime::submissions;
  return bytes;
}

std::size_t Scanner::run(void* scratch, std::size_t /*bytes*/, std::uint32_t size) const {
  if (scratch == nullptr) return 1;
  std::exclusive_scan(counts().begin(), counts().begin() + size, offsets().begin(), 0U);
  ++runtime::submissions;
  return 1;
}

std::size_t Selector::run(void* scratch, std::size_t /*bytes*/) const {
  if (scratch == nullptr) return 1;
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < flags().size; ++i) {
    if (flags()[i] != 0) selected()[count++] = i;
  }
  ++runtime::submissions;
  return 1;
}

}  // namespace fluence::exec
