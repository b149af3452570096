#pragma once

#include "transport/stepping/queue.hpp"

namespace fluence::transport {

/// About what a shower takes in a sampling calorimeter.
inline constexpr double steps_per_mev = 8;

/// The most that one track can add to the stack and to a client's records. The pool plans by these,
/// so that no kernel has to check for room.
struct StepBounds {
  std::uint32_t products = 0;  ///< of an interaction
  std::uint32_t copies = 0;    ///< by splitting, before a step
  std::uint32_t records = 0;   ///< for a step, with the interaction after it
};

/// The size of each queue, and the plan of the current step. This stays on the device, so that a
/// graph can replay steps without the host.
struct QueueCounters {
  /// Many threads add to these at once, so each has a cache line of its own.
  struct alignas(128) Counter {
    std::uint32_t value = 0;
  };

  /// With fewer tracks than this, a GPU's time goes on waiting for launches.
  static constexpr std::uint32_t sparse_tracks = 1 << 14;

  Counter sizes[queue_count];
  Counter waiting;   ///< secondaries on the stack, which have no slot yet
  Counter recorded;  ///< the client's records that the host has yet to take
  Counter failed;    ///< tracks stuck or lost since the host last looked
  Counter repeats;   ///< steps that tracks took after their first in a launch
  Counter heirs;     ///< products that took the slot of an absorbed track
  Counter stopped;   ///< products whose only step was taken where they were made

  std::uint32_t stack_capacity = 0;
  std::uint32_t record_capacity = 0;  ///< 0 if the client records nothing
  StepBounds bounds;
  bool swapped = false;     ///< whether this step's queues and the next's have traded storage
  bool stack_full = false;  ///< nothing moves until the host has enlarged the stack

  /// How many steps a track may take in this launch: one of the two choices below it. Several spare
  /// launches when tracks are sparse; with many tracks, they only make a warp's threads diverge.
  std::uint32_t steps_per_launch = 1;
  std::uint32_t steps_when_full = 1;
  std::uint32_t steps_when_sparse = 1;

  /// What this step starts: secondaries from the top of the stack, and then primaries.
  std::uint32_t starting = 0;
  std::uint32_t starting_secondaries = 0;
  std::uint32_t advancing = 0;  ///< those, and the tracks that were in slots already

  std::uint64_t next_primary = 0;
  std::uint64_t end_primary = 0;
  std::uint64_t following_first = 0;  ///< the range after that, so that no step goes without
  std::uint64_t following_end = 0;
  std::uint64_t restored_primaries = 0;  ///< those whose tracks came from a checkpoint
  double visits_per_primary = 1;         ///< a guess, until `is_steady`
  double eagerness = 4;                  ///< see admit_primaries
  double most_admitted = infinity;       ///< primaries in a step, on average
  double admission_credit = 0;

  std::uint64_t iterations = 0;
  std::uint64_t primaries = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;
  std::uint64_t visits = 0;  ///< of tracks to the kernels that advance them

  FLUENCE_FUNCTION std::uint32_t& size(Queue queue) {
    return sizes[static_cast<std::uint32_t>(queue)].value;
  }

  /// The tracks in slots and on the stack, between two steps.
  FLUENCE_FUNCTION std::uint64_t alive() const {
    return std::uint64_t{sizes[static_cast<std::uint32_t>(Queue::next_photons)].value} +
           sizes[static_cast<std::uint32_t>(Queue::next_charged)].value +
           sizes[static_cast<std::uint32_t>(Queue::next_muons)].value + waiting.value;
  }

  /// The primaries that may start in a step, on average, when so many slots are vacant.
  FLUENCE_FUNCTION double admission_rate(std::uint32_t room) const {
    return min(room * min(eagerness / visits_per_primary, 1.0), most_admitted);
  }

  /// Whether the first showers have had time to end, so that means for each primary are known.
  FLUENCE_FUNCTION bool is_steady() const { return iterations >= 256; }

  /// Adds the last step to the totals, and empties the queues that it has worked through.
  FLUENCE_FUNCTION void close_step() {
    std::uint32_t const advanced = take(Queue::photons) + take(Queue::charged) + take(Queue::muons);
    visits += advanced;
    steps += advanced + repeats.value + stopped.value;
    tracks += heirs.value + stopped.value;
    repeats.value = heirs.value = stopped.value = 0;
    for (std::uint32_t i = 0; i < ShowerProcesses::size; ++i) take(static_cast<Queue>(i));
    starting = 0;
    advancing = 0;
  }

  /// Decides what the next step does: nothing, if it could overfill the stack or the records. One
  /// thread runs this. `fused_steps` is 0, unless one kernel takes tracks through their
  /// interactions too, for up to so many steps.
  FLUENCE_FUNCTION void plan_step(std::uint32_t fused_steps) {
    close_step();
    if (next_primary == end_primary) {
      next_primary = following_first;
      end_primary = following_end;
      following_first = following_end;
    }
    std::uint64_t const living = alive();
    std::uint32_t const secondaries = min(size(Queue::vacant), waiting.value);
    std::uint32_t const room =
        min<std::uint64_t>(size(Queue::vacant) - secondaries, end_primary - next_primary);
    std::uint32_t const most_tracks = living - waiting.value + secondaries + room;
    if (most_tracks == 0) return;

    std::uint32_t const stack_room = stack_capacity - (waiting.value - secondaries);
    stack_full = stack_room / most_tracks < bounds.products + bounds.copies;
    if (stack_full || recordable_steps(most_tracks) == 0) return;

    std::uint32_t const admitted = admit_primaries(size(Queue::vacant) - secondaries, living == 0);
    starting_secondaries = secondaries;
    starting = secondaries + admitted;
    waiting.value -= secondaries;
    size(Queue::vacant) -= starting;
    next_primary += admitted;
    primaries += admitted;
    tracks += starting;
    size(Queue::photons) = take(Queue::next_photons);
    size(Queue::charged) = take(Queue::next_charged);
    size(Queue::muons) = take(Queue::next_muons);
    advancing = starting + size(Queue::photons) + size(Queue::charged) + size(Queue::muons);
    steps_per_launch = choose_steps_per_launch(fused_steps, living + admitted < sparse_tracks);
    swapped = !swapped;
    ++iterations;
  }

 private:
  static constexpr std::uint32_t unlimited = ~std::uint32_t{0};

  FLUENCE_FUNCTION std::uint32_t take(Queue queue) {
    std::uint32_t const count = size(queue);
    size(queue) = 0;
    return count;
  }

  FLUENCE_FUNCTION std::uint32_t recordable_steps(std::uint32_t track_count) const {
    if (record_capacity == 0) return unlimited;
    return (record_capacity - recorded.value) / (bounds.records * track_count);
  }

  FLUENCE_FUNCTION std::uint32_t choose_steps_per_launch(std::uint32_t fused_steps,
                                                         bool is_sparse) const {
    // Unless it is fused, a launch leads to one interaction for each track, however many steps.
    bool const is_fused = fused_steps > 0;
    std::uint32_t const once = is_fused ? 0 : bounds.products;
    std::uint32_t const each_step = bounds.products + bounds.copies - once;
    std::uint32_t const room = (stack_capacity - waiting.value) / advancing - once;
    std::uint32_t const unfused = is_sparse ? steps_when_sparse : steps_when_full;
    return min(min(is_fused ? fused_steps : unfused, recordable_steps(advancing)),
               each_step > 0 ? room / each_step : unlimited);
  }

  /// A shower soon fills thousands of slots, so a primary for each vacant one would flood the
  /// stack. They come in at `eagerness` times the rate that would just keep those slots busy.
  FLUENCE_FUNCTION std::uint32_t admit_primaries(std::uint32_t room, bool idle) {
    std::uint64_t const started = primaries + restored_primaries;
    if (is_steady() && started > 0) {
      visits_per_primary = static_cast<double>(visits) / started;
    }
    admission_credit += admission_rate(room);
    double const wanted = max(std::floor(admission_credit), idle ? 1.0 : 0.0);
    admission_credit = max(admission_credit - wanted, 0.0);
    return min<std::uint64_t>(min<double>(wanted, room), end_primary - next_primary);
  }
};

}  // namespace fluence::transport
