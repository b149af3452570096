#pragma once

#include "exec/memory.hpp"
#include "transport/stepping/options.hpp"
#include "transport/tally/crossing_list.hpp"

namespace fluence::transport {

/// Holds one rank's crossings until their events have ended: on the device during a batch of steps,
/// and then on the host.
class CrossingBuffer {
 public:
  /// Room for every step of a batch to cross the surfaces of so many `tallies`, up to a limit.
  static std::uint32_t capacity_for(SteppingOptions const& options, std::size_t tallies);

  explicit CrossingBuffer(std::uint32_t capacity) : records_(capacity) {}

  CrossingList view() const { return {records_.span(), count_.data()}; }

  /// Follows every batch. Throws std::runtime_error if a crossing found no room.
  void download();

  /// How many may wait on the host before no more events should start.
  std::uint64_t most_held() const { return max<std::uint64_t>(records_.size(), 1 << 18); }

  /// Those on the host, in no order.
  std::vector<CrossingRecord>& held() { return held_; }
  std::uint64_t count_before(std::uint64_t end_event) const;

  /// Removes those of the events before `end_event`.
  std::vector<CrossingRecord> take_before(std::uint64_t end_event);

 private:
  exec::Array<CrossingRecord> records_;
  exec::Array<std::uint32_t> count_{1};
  std::vector<CrossingRecord> held_;
};

}  // namespace fluence::transport
