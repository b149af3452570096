#pragma once

#include "transport/offload/books.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport::offload {

/// Puts the service's kernels in the stream. Actions refer to this, and see later changes.
struct Launcher {
  Params params;
  State state;
  OffloadState offload;

  /// A step with a kernel for each queue.
  std::vector<Action> split_step(bool rayleigh) const;

  /// One with a single kernel for all, in which a track may take `stride` steps.
  std::vector<Action> fused_step(std::uint32_t stride) const;

  /// The stack must have room for them.
  void admit(Span<Arrival const> arrivals) const;

  /// Of the first accounts.
  void audit(Span<Account> totals) const;

  /// Moves an account's cells to a list, and adds their number to `count`.
  void gather_cells(std::uint32_t account, Span<CellEntry> list, std::uint32_t* count) const;
};

}  // namespace fluence::transport::offload
