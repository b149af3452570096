#pragma once

#include "exec/memory.hpp"
#include "exec/transfer.hpp"
#include "parallel/exchange.hpp"

namespace fluence::radiation {

/// Swaps items in device memory with the ranks that share them, through pinned host memory.
class Halo {
 public:
  /// An item is at most `widest` numbers.
  Halo(std::vector<parallel::Neighbour> const& neighbours, std::uint32_t widest);

  /// Sends the items, and returns without waiting for the other ranks'.
  void start(double const* items, std::uint32_t width);

  /// Puts the other ranks' items in place.
  void finish(double* items);

  /// Sets `received[i]` to the item that the other rank picked where this one picks `picks[i]`.
  void swap(double const* values, Span<std::uint32_t const> picks, double* received,
            std::uint32_t width);

  std::uint32_t items() const { return items_; }

 private:
  std::uint32_t items_ = 0;
  std::uint32_t width_ = 0;
  parallel::Exchange exchange_;
  exec::PinnedArray sent_;
  exec::PinnedArray received_;
};

}  // namespace fluence::radiation
