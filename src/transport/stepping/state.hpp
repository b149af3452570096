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
    constexpr auto first_pair = static_cast<std::uint32_t>(Queue::photons);
    if (row >= first_pair && known.swapped) row = first_pair + ((row - first_pair) ^ 1U);
    return queues.subspan(row * slot_count(), slot_count());
  }
};

/// Where a track waits for the next step.
FLUENCE_FUNCTION Queue next_queue(Species species) {
  if (is_muon(species)) return Queue::next_muons;
  return species == Species::photon ? Queue::next_photons : Queue::next_charged;
}

/// Where one that starts in this step does.
FLUENCE_FUNCTION Queue first_queue(Species species) {
  return static_cast<Queue>(static_cast<std::uint32_t>(next_queue(species)) - 1);
}

}  // namespace fluence::transport
