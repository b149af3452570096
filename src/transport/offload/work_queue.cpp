#include "transport/offload/work_queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace fluence::transport::offload {

WorkQueue::WorkQueue(std::uint32_t events, std::uint32_t subevents_per_event)
    : subevents_(std::size_t{events} * subevents_per_event), is_open_(events) {}

std::uint32_t WorkQueue::open_event() {
  std::lock_guard const lock(mutex_);
  auto const vacant = std::find(is_open_.begin(), is_open_.end(), false);
  if (vacant == is_open_.end()) {
    throw std::runtime_error(
        fmt::format("the offload service was set up for only {} open events", is_open_.size()));
  }
  *vacant = true;
  return (vacant - is_open_.begin()) * subevents_per_event();
}

void WorkQueue::close_event(std::uint32_t first_subevent) {
  std::lock_guard const lock(mutex_);
  is_open_[first_subevent / subevents_per_event()] = false;
}

void WorkQueue::wake_worker(std::unique_lock<std::mutex> lock) {
  if (std::exchange(has_changed_, true)) return;
  lock.unlock();
  changed_.notify_one();
}

void WorkQueue::push(std::uint32_t subevent, Handover const& track) {
  std::unique_lock lock(mutex_);
  subevents_[subevent].pushed.push_back(track);
  wake_worker(std::move(lock));
}

void WorkQueue::seal(std::uint32_t subevent) {
  std::unique_lock lock(mutex_);
  subevents_[subevent].is_sealed = true;
  wake_worker(std::move(lock));
}

void WorkQueue::cancel(std::uint32_t subevent) {
  std::unique_lock lock(mutex_);
  subevents_[subevent].is_cancelled = true;
  wake_worker(std::move(lock));
}

std::exception_ptr WorkQueue::wait(std::uint32_t subevent) {
  auto const start = std::chrono::steady_clock::now();
  SubEvent& own = subevents_[subevent];
  std::unique_lock lock(mutex_);
  ++waiting_threads_;
  own.finished.wait(lock, [&] { return own.is_finished || failure_; });
  --waiting_threads_;
  own.is_finished = own.is_cancelled = false;
  ++statistics_.waits;
  statistics_.waiting_seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return failure_;
}

bool WorkQueue::take_tracks(std::vector<PendingTracks>& pending, bool sleeps) {
  std::unique_lock lock(mutex_);
  if (sleeps) changed_.wait(lock, [&] { return has_changed_; });
  if (!std::exchange(has_changed_, false)) return true;
  for (std::size_t i = 0; i < subevents_.size(); ++i) {
    for (Handover const& track : subevents_[i].pushed) {
      pending[i].waiting.push_back(track);
      pending[i].energy += track.point.energy;
    }
    subevents_[i].pushed.clear();
    if (subevents_[i].is_cancelled) pending[i].waiting.clear();
    if (std::exchange(subevents_[i].is_sealed, false)) pending[i].is_sealed = true;
  }
  return !stops_;
}

void WorkQueue::mark_finished(std::uint32_t subevent) {
  std::unique_lock lock(mutex_);
  subevents_[subevent].is_finished = true;
  lock.unlock();
  subevents_[subevent].finished.notify_one();
}

void WorkQueue::fail(std::exception_ptr failure) {
  std::lock_guard const lock(mutex_);
  failure_ = std::move(failure);
  for (SubEvent& subevent : subevents_) subevent.finished.notify_one();
}

void WorkQueue::stop() {
  std::unique_lock lock(mutex_);
  stops_ = true;
  wake_worker(std::move(lock));
}

bool WorkQueue::has_waiting_thread() const {
  std::lock_guard const lock(mutex_);
  return waiting_threads_ > 0;
}

void WorkQueue::set_statistics(Statistics statistics) {
  std::lock_guard const lock(mutex_);
  statistics.waits = statistics_.waits;
  statistics.waiting_seconds = statistics_.waiting_seconds;
  statistics_ = statistics;
}

Statistics WorkQueue::statistics() const {
  std::lock_guard const lock(mutex_);
  return statistics_;
}

}  // namespace fluence::transport::offload
