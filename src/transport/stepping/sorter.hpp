#pragma once

#include <optional>

#include "exec/algorithms.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/options.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport {

/// The action "sort", in its place among the others, but with nothing to launch yet.
Action place_sort(std::vector<Action> const& others, SteppingOptions const& options);

/// Orders the slot numbers within some queues, with whichever algorithm suits the key. It may then
/// move the tracks themselves into that order.
class Sorter {
 public:
  /// It refers to `state`, and sees later changes. The detector has so many logical `volumes`.
  Sorter(State const& state, QueueRange queues, SortKey key, bool compact, std::uint32_t volumes);

  /// A bound on the device memory that it takes for each slot.
  static std::size_t bytes_per_slot(SortKey key, bool compact, ColumnChoice columns);

  /// Puts the work in the stream.
  void sort();

 private:
  /// These leave the slot numbers of all the queues, one queue after another, in what they return.
  Span<std::uint32_t> by_radix();
  Span<std::uint32_t> by_counting();
  Span<std::uint32_t> by_selection();

  State const& state_;
  QueueRange queues_;
  SortKey key_;
  int key_bits_;  ///< that a radix sort looks at
  std::optional<exec::PairSorter> radix_;
  std::optional<exec::Scanner> scanner_;
  std::optional<exec::Selector> selector_;
  exec::Uploader memory_;
  Span<std::uint32_t> bins_;  ///< for counting: each track's bin, its rank there, and the result
  Span<std::uint32_t> ranks_;
  Span<std::uint32_t> counted_;
  Span<Slot> spare_;
  ColumnStorage spare_columns_;  ///< for compacting
};

}  // namespace fluence::transport
