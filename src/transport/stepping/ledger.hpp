#pragma once

#include "transport/physics/interaction.hpp"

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

/// The books of the stepping loop. They stay on the device, so that steps need nothing of the host.
struct Ledger {
  /// Many threads add to these at once, so each has a cache line of its own.
  struct alignas(128) Counter {
    std::uint32_t value = 0;
  };

  Counter sizes[queue_count];
  Counter waiting;   ///< secondaries on the stack, which have no slot yet
  Counter recorded;  ///< steps that wait for the named tallies
  Counter failed;    ///< tracks stuck or lost since the host last looked
  std::uint32_t stack_capacity = 0;
  bool swapped = false;  ///< whether this step's queues and the next's have traded storage

  /// What this step starts: secondaries from the top of the stack, and then primaries.
  std::uint32_t starting = 0;
  std::uint32_t starting_secondaries = 0;

  std::uint64_t next_primary = 0;
  std::uint64_t end_primary = 0;
  double steps_per_primary = 1;  ///< a guess, until `iterations` is large enough to measure it
  double admission_credit = 0;

  std::uint64_t iterations = 0;
  std::uint64_t primaries = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;

  bool stack_full = false;  ///< nothing moves until the host has enlarged the stack
  bool finished = false;

  FLUENCE_FUNCTION std::uint32_t& size(Queue queue) {
    return sizes[static_cast<std::uint32_t>(queue)].value;
  }

  /// Closes the last step's books, and decides what the next one does. One thread runs this.
  FLUENCE_FUNCTION void plan_step() {
    recorded.value = 0;
    steps += take(Queue::photons) + take(Queue::charged);
    for (std::uint32_t i = 0; i < process_count; ++i) {
      std::uint32_t const count = take(static_cast<Queue>(i));
      if (absorbs(static_cast<Process>(i))) tracks += count;
    }

    // Each track in a slot can add one secondary to the stack.
    std::uint64_t const alive =
        std::uint64_t{size(Queue::next_photons)} + size(Queue::next_charged) + waiting.value;
    std::uint32_t const secondaries = min(size(Queue::vacant), waiting.value);
    std::uint32_t const room = size(Queue::vacant) - secondaries;
    finished = alive == 0 && next_primary == end_primary;
    stack_full = alive + room > stack_capacity;
    starting = 0;
    if (finished || stack_full) return;

    std::uint32_t const admitted = admit_primaries(room, alive == 0);
    starting_secondaries = secondaries;
    starting = secondaries + admitted;
    waiting.value -= secondaries;
    size(Queue::vacant) -= starting;
    next_primary += admitted;
    primaries += admitted;
    tracks += starting;
    size(Queue::photons) = take(Queue::next_photons);
    size(Queue::charged) = take(Queue::next_charged);
    swapped = !swapped;
    ++iterations;
  }

 private:
  FLUENCE_FUNCTION std::uint32_t take(Queue queue) {
    std::uint32_t const count = size(queue);
    size(queue) = 0;
    return count;
  }

  /// A shower soon fills thousands of slots, so a primary for each vacant one would flood the
  /// stack. They come in at a few times the rate that would just keep those slots busy.
  FLUENCE_FUNCTION std::uint32_t admit_primaries(std::uint32_t room, bool idle) {
    constexpr double eagerness = 4;
    constexpr std::uint64_t shower_iterations = 256;
    if (iterations >= shower_iterations) steps_per_primary = static_cast<double>(steps) / primaries;
    admission_credit += room * min(eagerness / steps_per_primary, 1.0);
    double const wanted = max(std::floor(admission_credit), idle ? 1.0 : 0.0);
    admission_credit = max(admission_credit - wanted, 0.0);
    return min<std::uint64_t>(min<double>(wanted, room), end_primary - next_primary);
  }
};

}  // namespace fluence::transport
