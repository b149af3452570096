#pragma once

#include "transport/stepping/failed_track.hpp"
#include "transport/stepping/ledger.hpp"
#include "transport/stepping/track.hpp"
#include "transport/tally/named_view.hpp"

namespace fluence::transport {

/// Everything that kernels change.
struct State {
  Ledger* ledger = nullptr;
  Span<Slot> slots;
  Span<StoredTrack> stack;  ///< secondaries that wait for a slot; the newest start first
  Span<std::uint32_t> queues;
  Span<FixedSum> sums;
  Span<FailedTrack> failures;
  EventBins event_bins;
  bool scores_steps = false;

  FLUENCE_FUNCTION std::uint32_t slot_count() const { return slots.size; }

  /// Room for a queue's slot numbers.
  FLUENCE_FUNCTION Span<std::uint32_t> entries(Queue queue) const {
    auto row = static_cast<std::uint32_t>(queue);
    if (queue >= Queue::photons && queue <= Queue::next_charged && ledger->swapped) {
      row = queue < Queue::next_photons ? row + 2 : row - 2;
    }
    return queues.subspan(row * slot_count(), slot_count());
  }
};

}  // namespace fluence::transport
