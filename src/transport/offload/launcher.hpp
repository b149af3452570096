#pragma once

#include "transport/offload/device_state.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport::offload {

/// Puts the service's kernels in the stream. Actions refer to this, and see later changes.
struct Launcher {
  Params params;
  State const& state;
  OffloadState offload;
  bool has_muons = false;  ///< whether their kernel is launched

  /// A step with a kernel for each queue.
  std::vector<Action> split_step() const;

  /// One with a single kernel for all, in which a track may take several steps.
  std::vector<Action> fused_step(std::uint32_t steps) const;

  /// The stack must have room for them.
  void submit(Span<IncomingTrack const> tracks) const;

  /// Adds up the parts of each sub-event's balance.
  void sum_balances(Span<EventEnergyBalance> totals) const;

  /// Moves a sub-event's cells to a list, and adds their number to `count`.
  void gather_cells(std::uint32_t subevent, Span<CellEntry> list, std::uint32_t* count) const;
};

}  // namespace fluence::transport::offload
