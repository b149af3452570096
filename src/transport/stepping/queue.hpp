#pragma once

#include "transport/physics/processes.hpp"

namespace fluence::transport {

/// Every slot is in one queue, which says what happens to its track next. The queues of a shower's
/// processes come first, numbered as Process is. Each kind of track then has two: of those to be
/// advanced in this step, and in the next.
enum class Queue : std::uint32_t {
  vacant = ShowerProcesses::size,
  photons,
  next_photons,
  charged,  ///< electrons and positrons
  next_charged,
  muons,  ///< a pool without muons has no storage for these two
  next_muons,
};

inline constexpr std::uint32_t queue_count = static_cast<std::uint32_t>(Queue::next_muons) + 1;

FLUENCE_FUNCTION constexpr Queue queue_of(Process process) { return static_cast<Queue>(process); }

/// The queues of consecutive processes; or those of consecutive kinds of track, for one step.
struct QueueRange {
  Queue first = Queue::photons;
  std::uint32_t count = 0;

  FLUENCE_FUNCTION std::uint32_t stride() const { return first < Queue::vacant ? 1 : 2; }

  FLUENCE_FUNCTION Queue operator[](std::uint32_t index) const {
    return static_cast<Queue>(static_cast<std::uint32_t>(first) + stride() * index);
  }

  /// Grows to hold another range of the same sort, and any queues between.
  void include(QueueRange other) {
    QueueRange const own = count > 0 ? *this : other;
    first = min(own.first, other.first);
    count = (static_cast<std::uint32_t>(max(own[own.count], other[other.count])) -
             static_cast<std::uint32_t>(first)) /
            stride();
  }
};

}  // namespace fluence::transport
