#pragma once

#include "transport/offload/stepper.hpp"
#include "transport/offload/work_queue.hpp"

namespace fluence::transport::offload {

/// The loop of the service's own thread. It takes the tracks that events have queued, steps them in
/// the pool a batch at a time, and passes the results back to their events.
class OffloadWorker {
 public:
  OffloadWorker(WorkQueue& queue, OffloadStepper& stepper, std::uint32_t copy_threads)
      : queue_(queue),
        stepper_(stepper),
        copy_threads_(copy_threads),
        pending_(queue.subevent_count()) {}

  /// Runs until the queue is stopped, or until an exception, which it passes to the events.
  void run() noexcept;

 private:
  bool has_work() const;
  void return_finished();
  std::uint32_t admit_tracks();
  void run_batch();
  void distribute(std::span<StagedRecord const> records);

  WorkQueue& queue_;
  OffloadStepper& stepper_;
  std::uint32_t copy_threads_;
  std::vector<PendingTracks> pending_;  ///< by sub-event
  double energy_budget_ = 0;            ///< what may still be admitted; below 0 after a large track
  Statistics statistics_;
};

}  // namespace fluence::transport::offload
