#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "transport/offload/result_accumulator.hpp"
#include "transport/offload/service.hpp"

namespace fluence::transport::offload {

/// The worker's list of the tracks of one sub-event that have not started yet.
struct PendingTracks {
  std::deque<Handover> waiting;  ///< for room on the device
  double energy = 0;             ///< the kinetic energy of `waiting`
  std::uint32_t started = 0;     ///< how many have left that list
  bool is_sealed = false;        ///< whether the sub-event has all of its tracks
};

/// All that the events' threads share with the OffloadWorker, under one lock.
///
/// Tracks travel in sub-events: groups of tracks of one event, whose results come back together. A
/// sub-event's number is also the index of its sums on the device. The event's thread pushes
/// tracks, seals the sub-event and waits. The worker takes the tracks, and marks the sub-event
/// finished when they and all their secondaries have ended.
class WorkQueue {
 public:
  WorkQueue(std::uint32_t events, std::uint32_t subevents_per_event);

  std::uint32_t subevent_count() const { return subevents_.size(); }
  std::uint32_t subevents_per_event() const { return subevents_.size() / is_open_.size(); }

  /// Not locked: from the first `push` until `mark_finished` only the worker may use the results,
  /// and at other times only the event's thread.
  ResultAccumulator& results(std::uint32_t subevent) { return subevents_[subevent].results; }

  /// Reserves consecutive sub-events for a new event, and returns the number of the first.
  std::uint32_t open_event();
  void close_event(std::uint32_t first_subevent);

  void push(std::uint32_t subevent, Handover const& track);
  /// Declares that no more tracks will be pushed.
  void seal(std::uint32_t subevent);

  /// Drops the tracks of a sealed sub-event that have not started.
  void cancel(std::uint32_t subevent);

  /// Sleeps until a sealed sub-event is finished. Returns the worker's exception, if it has failed.
  std::exception_ptr wait(std::uint32_t subevent);

  /// For the worker: moves the pushed tracks to `pending`, which has an entry for each sub-event.
  /// With `sleeps`, it first waits for something to change. Returns false once the worker is to
  /// stop.
  bool take_tracks(std::vector<PendingTracks>& pending, bool sleeps);
  void mark_finished(std::uint32_t subevent);
  void fail(std::exception_ptr failure);
  void stop();

  /// Whether an event's thread is asleep in `wait`, which leaves a core free for the worker.
  bool has_waiting_thread() const;

  /// Stores the worker's statistics. The queue itself counts the waits and their time.
  void set_statistics(Statistics statistics);
  Statistics statistics() const;

 private:
  struct SubEvent {
    ResultAccumulator results;
    std::vector<Handover> pushed;
    std::condition_variable finished;
    bool is_sealed = false;  ///< since the last `take_tracks`
    bool is_cancelled = false;
    bool is_finished = false;
  };

  void wake_worker(std::unique_lock<std::mutex> lock);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<SubEvent> subevents_;
  std::vector<bool> is_open_;  ///< by event
  std::exception_ptr failure_;
  Statistics statistics_;
  int waiting_threads_ = 0;
  bool has_changed_ = false;
  bool stops_ = false;
};

}  // namespace fluence::transport::offload
