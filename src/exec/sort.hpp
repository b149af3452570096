#pragma once

#include "exec/memory.hpp"

namespace fluence::exec {

/// A stable sort of a fixed number of values by key, on storage that is allocated once.
class PairSorter {
 public:
  explicit PairSorter(std::uint32_t size)
      : keys_(size),
        values_(size),
        sorted_keys_(size),
        sorted_values_(size),
        scratch_(scratch_bytes(size)) {}

  /// What a kernel fills before `sort`.
  Span<std::uint32_t> keys() const { return keys_.span(); }
  Span<std::uint32_t> values() const { return values_.span(); }

  void sort();

  Span<std::uint32_t> sorted_values() const { return sorted_values_.span(); }

 private:
  static std::size_t scratch_bytes(std::uint32_t size);

  Array<std::uint32_t> keys_;
  Array<std::uint32_t> values_;
  Array<std::uint32_t> sorted_keys_;
  Array<std::uint32_t> sorted_values_;
  Array<std::byte> scratch_;
};

}  // namespace fluence::exec
