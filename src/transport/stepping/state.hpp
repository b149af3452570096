#pragma once

#include "transport/stepping/queue_counters.hpp"
#include "transport/stepping/track.hpp"
#include "transport/stepping/track_columns.hpp"

namespace fluence::transport {

/// The tracks of a pool and their queues, on the device.
struct State {
  QueueCounters* counters = nullptr;
  Span<Slot> slots;
  Span<StoredTrack> stack;  ///< secondaries that wait for a slot; the newest start first
  Span<std::uint32_t> queues;
  TrackColumns columns;  ///< by slot
  TrackColumns stack_columns;

  FLUENCE_FUNCTION std::uint32_t slot_count() const { return slots.size; }

  /// Room for a queue's slot numbers.
  FLUENCE_FUNCTION Span<std::uint32_t> entries(Queue queue) const {
    return entries(queue, *counters);
  }

  /// The same by a copy of the counters, which the host can read.
  FLUENCE_FUNCTION Span<std::uint32_t> entries(Queue queue, QueueCounters const& known) const {
    auto row = static_cast<std::uint32_t>(queue);
    if (queue >= Queue::photons && queue <= Queue::next_charged && known.swapped) {
      row = queue < Queue::next_photons ? row + 2 : row - 2;
    }
    return queues.subspan(row * slot_count(), slot_count());
  }
};

/// Where a track waits for the next step.
FLUENCE_FUNCTION Queue next_queue(Species species) {
  return is_charged(species) ? Queue::next_charged : Queue::next_photons;
}

}  // namespace fluence::transport
