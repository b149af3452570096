#pragma once

#include "transport/physics/processes.hpp"

namespace fluence::transport {

/// Every slot is in one queue, which says what happens to its track next. The queues of the
/// processes come first, numbered as Process is.
enum class Queue : std::uint32_t {
  photons = process_count,  ///< to be advanced in this step
  charged,
  next_photons,  ///< to be advanced in the next
  next_charged,
  vacant,
};

inline constexpr std::uint32_t queue_count = static_cast<std::uint32_t>(Queue::vacant) + 1;

FLUENCE_FUNCTION constexpr Queue queue_of(Process process) { return static_cast<Queue>(process); }

/// Queues with consecutive numbers.
struct QueueRange {
  Queue first = Queue::photons;
  std::uint32_t count = 0;

  FLUENCE_FUNCTION Queue operator[](std::uint32_t index) const {
    return static_cast<Queue>(static_cast<std::uint32_t>(first) + index);
  }

  /// Grows to hold another range, and any queues between.
  void include(QueueRange other) {
    QueueRange const own = count > 0 ? *this : other;
    first = min(own.first, other.first);
    count = static_cast<std::uint32_t>(max(own[own.count], other[other.count])) -
            static_cast<std::uint32_t>(first);
  }
};

}  // namespace fluence::transport
