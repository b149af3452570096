#pragma once

#include <chrono>
#include <deque>

#include "exec/memory.hpp"
#include "exec/profile.hpp"
#include "transport/stepping/actions.hpp"
#include "transport/stepping/schedule.hpp"
#include "transport/stepping/sorter.hpp"
#include "transport/stepping/tuner.hpp"

namespace fluence::transport {

struct Counters {
  std::uint64_t primaries = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;
};

/// The choices that a run can make by timing them.
struct Tactic {
  SortKey sort = SortKey::none;
  LaunchMode launch = LaunchMode::streamed;
};

/// Owns the state on the device, and runs steps on it.
class Stepper {
 public:
  /// `params` refers to device memory, which must outlive this.
  Stepper(Params const& params, SteppingOptions const& options, bool rayleigh,
          PrimaryRange primaries, exec::Profile& profile);
  Stepper(Stepper const&) = delete;
  Stepper& operator=(Stepper const&) = delete;

  /// The device memory that it starts with.
  static std::size_t bytes_needed(SteppingOptions const& options, Params const& params);

  /// The actions of a step, in their running order, as text.
  static std::string describe_step(SteppingOptions const& options, Params const& params,
                                   bool rayleigh);

  /// Puts a batch of steps in the stream. It allocates nothing, and need not wait.
  void step();

  /// Waits for the steps so far, enlarges the stack if they filled it, and says if work remains.
  bool has_work();

  /// Complete once no work remains.
  Counters counters() const { return {books_.primaries, books_.tracks, books_.steps}; }

  /// What it has chosen, or what it starts with until it has.
  Tactic tactic() const { return tactics_[tuner_.is_settled() ? tuner_.choice() : 0]; }

  std::uint32_t stack_capacity() const { return books_.stack_capacity; }
  std::vector<FailedTrack> const& failures() const { return first_failures_; }

  /// The first `count` of them.
  std::vector<Uint128> sums(std::size_t count) const;

 private:
  void make_schedules(SteppingOptions const& options, bool rayleigh);
  void tune(Ledger const& before);
  void resize_stack(std::uint32_t capacity);
  void collect_failures();

  exec::Profile& profile_;
  Params params_;
  State state_;
  Ledger books_;  ///< the host's latest copy
  exec::Array<Ledger> ledger_;
  exec::Array<Slot> slots_;
  exec::Array<StoredTrack> stack_;
  exec::Array<std::uint32_t> queues_;
  exec::Array<FixedSum> sums_;
  exec::Array<StepRecord> records_;
  exec::Array<FailedTrack> failures_;
  std::vector<FailedTrack> first_failures_;
  std::vector<Tactic> tactics_;
  std::deque<Sorter> sorters_;
  std::vector<Schedule> schedules_;  ///< by tactic
  Tuner tuner_;
  bool busy_ = false;  ///< whether the slots are well filled, so that sorting and timing make sense
  std::chrono::steady_clock::time_point batch_start_;
};

}  // namespace fluence::transport
