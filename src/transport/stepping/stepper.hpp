#pragma once

#include <chrono>
#include <deque>

#include "exec/memory.hpp"
#include "exec/profile.hpp"
#include "transport/source/primary_queue.hpp"
#include "transport/stepping/actions.hpp"
#include "transport/stepping/in_flight.hpp"
#include "transport/stepping/live_tracks.hpp"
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
          exec::Profile& profile, EventBins event_bins = {});
  Stepper(Stepper const&) = delete;
  Stepper& operator=(Stepper const&) = delete;

  /// The device memory that it starts with.
  static std::size_t bytes_needed(SteppingOptions const& options, Params const& params);

  /// The actions of a step, in their running order, as text.
  static std::string describe_step(SteppingOptions const& options, Params const& params,
                                   bool rayleigh);

  /// Adds to the primaries that it is to start.
  void give(PrimaryRange primaries) { held_.push_back(primaries); }

  /// Puts a batch of steps in the stream. It allocates nothing, and need not wait.
  void step();

  /// Waits for the batch, and enlarges the stack if that filled it. It must follow each `step`.
  void catch_up();

  bool has_work() const;
  Counters counters() const;

  /// The primaries that it has started itself.
  std::uint64_t started() const { return books_.primaries; }

  /// What it has been given, and has not started.
  PrimaryQueue unstarted() const;

  /// Those on the device, after `catch_up`. Tracks from a checkpoint may still wait on the host.
  LiveTracks live_tracks() const;

  /// The most primaries that it would start in one batch.
  double appetite() const;

  /// The tracks in flight, which also fly on. If there are very many, it first takes some steps
  /// in which no primary starts, since it is quicker to finish them than to write them.
  std::vector<Slot> save_tracks();

  /// These take up what a checkpoint holds, before the first step.
  void resume(std::vector<Slot> tracks);
  void resume(Counters counters, std::vector<Uint128> const& sums,
              std::vector<FailedTrack> failures);

  /// What it has chosen, or what it starts with until it has.
  Tactic tactic() const { return tactics_[tuner_.is_settled() ? tuner_.choice() : 0]; }

  std::uint32_t stack_capacity() const { return books_.stack_capacity; }
  std::vector<FailedTrack> const& failures() const { return first_failures_; }

  /// The first `count` of them.
  std::vector<Uint128> sums(std::size_t count) const;

 private:
  void make_schedules(SteppingOptions const& options, bool rayleigh);
  void run_batch();
  void offer_primaries(PrimaryRange first, PrimaryRange second);
  void upload_books() { exec::copy_bytes(ledger_.data(), &books_, sizeof books_); }
  void tune(Ledger const& before);
  void resize_stack(std::uint32_t capacity);
  void collect_failures();

  exec::Profile& profile_;
  Params params_;
  State state_;
  Ledger books_;       ///< the host's latest copy
  PrimaryQueue held_;  ///< beyond those in the ledger
  Backlog backlog_;
  Counters earlier_;  ///< from before a restart
  std::uint32_t batch_steps_;
  exec::Array<Ledger> ledger_;
  exec::Array<Slot> slots_;
  exec::Array<StoredTrack> stack_;
  exec::Array<std::uint32_t> queues_;
  exec::Array<FixedSum> sums_;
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
