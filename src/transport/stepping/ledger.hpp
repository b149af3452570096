#pragma once

#include "transport/stepping/queue.hpp"

namespace fluence::transport {

/// About what a shower takes in a sampling calorimeter.
inline constexpr double steps_per_mev = 8;

/// The books of the stepping loop. They stay on the device, so that steps need nothing of the host.
struct Ledger {
  /// Many threads add to these at once, so each has a cache line of its own.
  struct alignas(128) Counter {
    std::uint32_t value = 0;
  };

  static constexpr std::uint32_t sparse_tracks = 1 << 14;

  Counter sizes[queue_count];
  Counter waiting;   ///< secondaries on the stack, which have no slot yet
  Counter recorded;  ///< steps that wait for the named tallies
  Counter failed;    ///< tracks stuck or lost since the host last looked
  Counter repeats;   ///< steps that tracks took after their first in a launch
  std::uint32_t stack_capacity = 0;
  bool swapped = false;  ///< whether this step's queues and the next's have traded storage

  /// How many steps a track may take in one launch. When few are left, the time goes on waiting for
  /// launches, and on the longest chain of steps; when there are many, a warp is better kept
  /// together.
  std::uint32_t stride = 1;
  std::uint32_t full_stride = 1;
  std::uint32_t sparse_stride = 1;

  /// What this step starts: secondaries from the top of the stack, and then primaries.
  std::uint32_t starting = 0;
  std::uint32_t starting_secondaries = 0;

  std::uint64_t next_primary = 0;
  std::uint64_t end_primary = 0;
  std::uint64_t following_first = 0;  ///< the range after that, so that no step goes without
  std::uint64_t following_end = 0;
  std::uint64_t inherited = 0;    ///< primaries whose tracks came from a checkpoint
  double visits_per_primary = 1;  ///< a guess, until `iterations` is large enough to measure it
  double eagerness = 4;           ///< see admit_primaries
  double admission_credit = 0;

  std::uint64_t iterations = 0;
  std::uint64_t primaries = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;
  std::uint64_t visits = 0;  ///< of tracks to the kernels that advance them

  bool stack_full = false;  ///< nothing moves until the host has enlarged the stack

  FLUENCE_FUNCTION std::uint32_t& size(Queue queue) {
    return sizes[static_cast<std::uint32_t>(queue)].value;
  }

  /// The tracks in slots and on the stack, between two steps.
  FLUENCE_FUNCTION std::uint64_t alive() const {
    return std::uint64_t{sizes[static_cast<std::uint32_t>(Queue::next_photons)].value} +
           sizes[static_cast<std::uint32_t>(Queue::next_charged)].value + waiting.value;
  }

  /// The part of the vacant slots that primaries may take in a step.
  FLUENCE_FUNCTION double admission_rate() const {
    return min(eagerness / visits_per_primary, 1.0);
  }

  /// Adds the last step to the totals.
  FLUENCE_FUNCTION void close_step() {
    recorded.value = 0;
    std::uint32_t const advanced = take(Queue::photons) + take(Queue::charged);
    visits += advanced;
    steps += advanced + repeats.value;
    repeats.value = 0;
    for (std::uint32_t i = 0; i < process_count; ++i) {
      std::uint32_t const count = take(static_cast<Queue>(i));
      if (absorbs(static_cast<Process>(i))) tracks += count;
    }
  }

  /// Closes the last step's books, and decides what the next one does. One thread runs this.
  FLUENCE_FUNCTION void plan_step() {
    close_step();
    if (next_primary == end_primary) {
      next_primary = following_first;
      end_primary = following_end;
      following_first = following_end;
    }

    // Each track in a slot can add one secondary to the stack.
    std::uint64_t const living = alive();
    std::uint32_t const secondaries = min(size(Queue::vacant), waiting.value);
    std::uint32_t const room = size(Queue::vacant) - secondaries;
    bool const finished = living == 0 && next_primary == end_primary;
    stack_full = living + room > stack_capacity;
    starting = 0;
    if (finished || stack_full) return;

    std::uint32_t const admitted = admit_primaries(room, living == 0);
    starting_secondaries = secondaries;
    starting = secondaries + admitted;
    waiting.value -= secondaries;
    size(Queue::vacant) -= starting;
    next_primary += admitted;
    primaries += admitted;
    tracks += starting;
    size(Queue::photons) = take(Queue::next_photons);
    size(Queue::charged) = take(Queue::next_charged);
    stride = living + admitted < sparse_tracks ? sparse_stride : full_stride;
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
  /// stack. They come in at `eagerness` times the rate that would just keep those slots busy.
  FLUENCE_FUNCTION std::uint32_t admit_primaries(std::uint32_t room, bool idle) {
    constexpr std::uint64_t shower_iterations = 256;
    if (iterations >= shower_iterations)
      visits_per_primary = static_cast<double>(visits) / (primaries + inherited);
    admission_credit += room * admission_rate();
    double const wanted = max(std::floor(admission_credit), idle ? 1.0 : 0.0);
    admission_credit = max(admission_credit - wanted, 0.0);
    return min<std::uint64_t>(min<double>(wanted, room), end_primary - next_primary);
  }
};

}  // namespace fluence::transport
