#pragma once

#include <vector>

#include "parallel/ranks.hpp"

namespace fluence::parallel {

/// Redistributes numbered items, which the ranks hold in any arrangement, into a block
/// distribution: rank 0 gets the first numbers in order, rank 1 the next, and so on. Every call is
/// collective.
class Blocks {
 public:
  /// `numbers` are those of this rank's items, in rising order. Each number below `total` must be
  /// on some rank, and ranks that have the same one must agree on its values.
  Blocks(Ranks ranks, std::vector<std::uint32_t> const& numbers, std::uint64_t total);

  /// Takes `width` values for each of this rank's items, and returns those of its block.
  template <class T>
  std::vector<T> sort(std::vector<T> const& values, std::size_t width = 1) const {
    std::vector<T> block(size_ * width);
    sort_bytes(as_bytes(std::span(values)), width * sizeof(T), as_writable_bytes(std::span(block)));
    return block;
  }

 private:
  void sort_bytes(std::span<std::byte const> rows, std::size_t row_bytes,
                  std::span<std::byte> block) const;

  Ranks ranks_;
  std::size_t local_count_;
  std::size_t size_;                   ///< of the block
  std::vector<int> sent_;              ///< how many items go to each rank
  std::vector<int> received_;          ///< how many come from each rank
  std::vector<std::uint32_t> places_;  ///< the index in the block of each item received
};

}  // namespace fluence::parallel
