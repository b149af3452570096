#pragma once

#include <chrono>
#include <deque>

#include "exec/transfer.hpp"
#include "transport/stepping/live_tracks.hpp"
#include "transport/stepping/schedule.hpp"
#include "transport/stepping/sorter.hpp"
#include "transport/stepping/tuner.hpp"

namespace fluence::transport {

/// The choices that a pool can make by timing them.
struct ScheduleChoice {
  SortKey sort = SortKey::none;
  LaunchMode launch = LaunchMode::streamed;

  bool operator==(ScheduleChoice const&) const = default;
};

/// What a client asks of its pool. None of it changes the results.
struct PoolOptions {
  SteppingOptions stepping;       ///< the slots, the place of a sort and the steps in a launch
  std::uint32_t batch_steps = 8;  ///< between two looks by the host
  ColumnChoice columns = {};
  StepBounds bounds = {};
  bool has_muons = false;
  std::uint32_t record_capacity = 0;
  std::uint32_t volumes = 0;  ///< logical ones, if it may sort by them

  ScheduleChoice usual = {};
  std::vector<ScheduleChoice> when_busy = {};  ///< it times these, and keeps the fastest
  std::uint32_t busy_tracks = 0;               ///< with fewer, sorting and timing make no sense
};

/// Owns the tracks on the device and their queues, and runs batches of steps on them. It launches
/// and sorts as is fastest, and enlarges the stack. Its client's actions do the rest; see PoolView.
class TrackPool {
 public:
  enum class Wait { spinning, asleep };

  /// It times its actions in `profile`, if there is one.
  TrackPool(PoolOptions options, exec::Profile* profile);
  TrackPool(TrackPool const&) = delete;
  TrackPool& operator=(TrackPool const&) = delete;

  /// The device memory that it starts with.
  static std::size_t bytes_needed(PoolOptions const& options);

  /// Takes the actions of a step, which refer to `state()`. Call it once, before the first batch.
  void set_step(std::vector<Action> const& actions);

  /// Takes those of a fused step, for batches that begin with fewer than `tracks`.
  void set_fused_step(std::vector<Action> const& actions, std::uint32_t batch_steps,
                      std::uint32_t tracks);

  /// Between two batches: makes room for muons, with the bounds, the records and the times that
  /// `options` now asks for. Graphs are recorded again, with the actions that are then wanted.
  void admit_muons(PoolOptions const& options);

  State const& state() const { return state_; }

  /// The host's copy, from the end of the last batch. Changes take effect with `upload_counters`.
  QueueCounters& counters() const { return *host_counters_.data<QueueCounters>(); }
  void upload_counters() const;

  /// The same, with the last step added to the totals.
  QueueCounters totals() const;

  /// Lets a client's kernel push so many tracks before the next batch.
  void reserve(std::uint32_t tracks);

  /// Puts a batch of steps in the stream. It allocates nothing, and need not wait.
  void start_batch();

  /// Waits for the batch, and enlarges the stack if that filled it.
  void finish_batch(Wait wait = Wait::spinning);

  /// Those on the device, after `finish_batch`.
  LiveTracks live_tracks() const;

  /// What it has chosen, or what it starts with until it has.
  ScheduleChoice choice() const {
    return tuner_.is_settled() ? options_.when_busy[tuner_.choice()] : options_.usual;
  }

  /// Brings the actions' times in the profile up to date.
  void update_timings();

 private:
  Schedule& schedule_for(ScheduleChoice choice, std::vector<Action> actions);
  void resize_stack(std::uint64_t capacity);

  PoolOptions options_;
  exec::Profile* profile_;
  exec::Array<QueueCounters> counters_{1};
  exec::PinnedBuffer host_counters_{sizeof(QueueCounters)};
  exec::Array<Slot> slots_;
  exec::Array<StoredTrack> stack_;
  exec::Array<std::uint32_t> queues_;
  ColumnStorage columns_;
  ColumnStorage stack_columns_;
  State state_;

  std::deque<Sorter> sorters_;
  std::deque<Schedule> schedules_;  ///< the usual one first
  std::vector<Schedule*> busy_schedules_;
  Schedule* fused_schedule_ = nullptr;
  std::uint32_t fused_tracks_ = 0;
  Tuner tuner_;

  std::uint32_t reserved_ = 0;
  bool is_timed_ = false;  ///< whether the batch under way is one of the tuner's
  std::chrono::steady_clock::time_point batch_start_;
};

}  // namespace fluence::transport
