#pragma once

#include "exec/memory.hpp"

/// Parallel algorithms on arrays of a fixed size, whose storage is allocated once. On a GPU they
/// are CUB's or rocPRIM's. As in CUB, `run` with null scratch memory only returns how much it
/// needs.
namespace fluence::exec {

/// A stable sort of values by the low bits of their keys.
class PairSorter {
 public:
  explicit PairSorter(std::uint32_t size, int key_bits = 32)
      : key_bits_(key_bits),
        keys_(size),
        values_(size),
        sorted_keys_(size),
        sorted_values_(size),
        scratch_(run(nullptr, 0)) {}

  /// The input, which a kernel fills before `sort`.
  Span<std::uint32_t> keys() const { return keys_.span(); }
  Span<std::uint32_t> values() const { return values_.span(); }

  void sort() { run(scratch_.data(), scratch_.size()); }

  Span<std::uint32_t> sorted_values() const { return sorted_values_.span(); }

 private:
  std::size_t run(void* scratch, std::size_t bytes) const;

  int key_bits_;
  Array<std::uint32_t> keys_;
  Array<std::uint32_t> values_;
  Array<std::uint32_t> sorted_keys_;
  Array<std::uint32_t> sorted_values_;
  Array<std::byte> scratch_;
};

/// An exclusive prefix sum: each offset is the sum of the counts before it.
class Scanner {
 public:
  explicit Scanner(std::uint32_t size)
      : counts_(size), offsets_(size), scratch_(run(nullptr, 0, size)) {}

  Span<std::uint32_t> counts() const { return counts_.span(); }
  void scan() { scan_first(counts_.size()); }
  void scan_first(std::uint32_t size) { run(scratch_.data(), scratch_.size(), size); }
  Span<std::uint32_t> offsets() const { return offsets_.span(); }

 private:
  std::size_t run(void* scratch, std::size_t bytes, std::uint32_t size) const;

  Array<std::uint32_t> counts_;
  Array<std::uint32_t> offsets_;
  Array<std::byte> scratch_;
};

/// Stream compaction: the indices, in order, of the flags that are set. At most `most` may be set.
class Selector {
 public:
  Selector(std::uint32_t size, std::uint32_t most)
      : flags_(size), selected_(most), count_(1), scratch_(run(nullptr, 0)) {}

  Span<std::uint8_t> flags() const { return flags_.span(); }
  void select() { run(scratch_.data(), scratch_.size()); }
  Span<std::uint32_t> selected() const { return selected_.span(); }

 private:
  std::size_t run(void* scratch, std::size_t bytes) const;

  Array<std::uint8_t> flags_;
  Array<std::uint32_t> selected_;
  Array<std::uint32_t> count_;
  Array<std::byte> scratch_;
};

}  // namespace fluence::exec
