#pragma once

#include <vector>

#include "parallel/ranks.hpp"

namespace fluence::parallel {

/// Sorts numbered things, which ranks hold in any share, into one even block for each rank in turn.
/// All ranks make each call together.
class Blocks {
 public:
  /// `numbers` are those of this rank's things, and ascend. Each below `total` must be on some
  /// rank, and ranks that have the same one must agree on its values.
  Blocks(Ranks ranks, std::vector<std::uint32_t> const& numbers, std::uint64_t total);

  /// The values of this rank's block, from those of its things, each of which has `width`.
  template <class T>
  std::vector<T> sort(std::vector<T> const& values, std::size_t width = 1) const {
    std::vector<T> block(size_ * width);
    sort_bytes(as_bytes(std::span(values)), width * sizeof(T), as_writable_bytes(std::span(block)));
    return block;
  }

 private:
  void sort_bytes(std::span<std::byte const> rows, std::size_t row_bytes,
                  std::span<std::byte> block) const;
  void swap_rows(void const* out, void* in, std::size_t row_bytes) const;

  Ranks ranks_;
  std::size_t held_;
  std::size_t size_;                   ///< of the block
  std::vector<int> sent_;              ///< how many things go to each rank
  std::vector<int> received_;          ///< and come from it
  std::vector<std::uint32_t> places_;  ///< in the block, of each that comes
};

}  // namespace fluence::parallel
