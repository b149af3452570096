#include "transport/offload/worker.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/threads.hpp"
#include "exec/host_thread.hpp"
#include "transport/offload/device_turn.hpp"

namespace fluence::transport::offload {

void OffloadWorker::run() noexcept {
  try {
    exec::adopt_device();
    for (bool worked = false; queue_.take_tracks(pending_, !worked);) {
      DeviceTurn const turn;
      return_finished();
      worked = has_work();
      if (worked) run_batch();
    }
  } catch (...) {
    queue_.fail(std::current_exception());
  }
}

bool OffloadWorker::has_work() const {
  return !stepper_.is_empty() || std::ranges::any_of(pending_, [](PendingTracks const& tracks) {
    return !tracks.waiting.empty();
  });
}

void OffloadWorker::return_finished() {
  for (std::uint32_t subevent = 0; subevent < pending_.size(); ++subevent) {
    PendingTracks& tracks = pending_[subevent];
    if (!tracks.is_sealed || !tracks.waiting.empty() || stepper_.has_tracks(subevent)) continue;
    tracks.is_sealed = false;
    tracks.energy = 0;
    ResultAccumulator& results = queue_.results(subevent);
    results.log = stepper_.take_log(subevent, std::exchange(tracks.started, 0));
    results.add(stepper_.take_balance(subevent));
    results.add(stepper_.take_cells(subevent));
    queue_.mark_finished(subevent);
  }
}

/// Puts the tracks for the next batch in the stepper's inbox, and returns their number. The
/// sub-event with the least energy waiting goes first. So a small event never queues behind a large
/// one, and large ones end one after another, which lets their threads refill the pool in time.
std::uint32_t OffloadWorker::admit_tracks() {
  constexpr double least_cost = 1 * units::mev;
  std::vector<std::uint32_t> subevents;
  for (std::uint32_t subevent = 0; subevent < pending_.size(); ++subevent) {
    if (!pending_[subevent].waiting.empty()) subevents.push_back(subevent);
  }
  std::ranges::sort(subevents, {},
                    [&](std::uint32_t subevent) { return pending_[subevent].energy; });

  energy_budget_ =
      (stepper_.is_empty() ? 0 : min(energy_budget_, 0.0)) + stepper_.energy_per_batch();
  std::span<IncomingTrack> const inbox = stepper_.inbox();
  std::uint32_t count = 0;
  for (std::uint32_t const subevent : subevents) {
    PendingTracks& tracks = pending_[subevent];
    for (; !tracks.waiting.empty() && energy_budget_ > 0 && count < inbox.size();
         tracks.waiting.pop_front()) {
      Handover const& track = tracks.waiting.front();
      inbox[count++] = {track, subevent, tracks.started++};
      tracks.energy -= track.point.energy;
      energy_budget_ -= max(track.point.energy, least_cost);
    }
  }
  return count;
}

/// Copies each record to the results of its sub-event. One thread cannot copy steps as fast as the
/// device makes them, so the sub-events are divided among several.
void OffloadWorker::distribute(std::span<StagedRecord const> records) {
  constexpr std::size_t worth_a_thread = 1 << 13;
  std::uint32_t const threads =
      clamp<std::size_t>(records.size() / worth_a_thread, 1, copy_threads_);
  on_host_threads(threads, [&](std::size_t thread) {
    for (StagedRecord const& record : records) {
      if (record.subevent % threads == thread) queue_.results(record.subevent).add(record);
    }
  });
}

void OffloadWorker::run_batch() {
  auto const start = std::chrono::steady_clock::now();
  std::uint32_t const arrivals = admit_tracks();
  stepper_.run_batch(arrivals, queue_.has_waiting_thread());
  statistics_.records +=
      stepper_.take_records([&](std::span<StagedRecord const> records) { distribute(records); });

  QueueCounters const totals = stepper_.totals();
  statistics_.submitted += arrivals;
  statistics_.tracks = totals.tracks;
  statistics_.steps = totals.steps;
  ++statistics_.batches;
  statistics_.busy_seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  queue_.set_statistics(statistics_);
}

}  // namespace fluence::transport::offload
