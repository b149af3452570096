#include "transport/offload/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace fluence::transport::offload {

Exchange::Exchange(std::uint32_t events, std::uint32_t parcels_per_event)
    : parcels_(std::size_t{events} * parcels_per_event), is_open_(events) {}

std::uint32_t Exchange::open_event() {
  std::lock_guard const lock(mutex_);
  auto const vacant = std::find(is_open_.begin(), is_open_.end(), false);
  if (vacant == is_open_.end()) {
    throw std::runtime_error(
        fmt::format("the offload service was set up for only {} open events", is_open_.size()));
  }
  *vacant = true;
  return (vacant - is_open_.begin()) * parcels_per_event();
}

void Exchange::close_event(std::uint32_t first_parcel) {
  std::lock_guard const lock(mutex_);
  is_open_[first_parcel / parcels_per_event()] = false;
}

void Exchange::announce(std::unique_lock<std::mutex> lock) {
  if (std::exchange(has_news_, true)) return;
  lock.unlock();
  news_.notify_one();
}

void Exchange::post(std::uint32_t parcel, std::span<Handover const> tracks) {
  std::unique_lock lock(mutex_);
  std::vector<Handover>& posted = parcels_[parcel].posted;
  posted.insert(posted.end(), tracks.begin(), tracks.end());
  announce(std::move(lock));
}

void Exchange::seal(std::uint32_t parcel) {
  std::unique_lock lock(mutex_);
  parcels_[parcel].is_sealed = true;
  announce(std::move(lock));
}

void Exchange::cancel(std::uint32_t parcel) {
  std::unique_lock lock(mutex_);
  parcels_[parcel].is_cancelled = true;
  announce(std::move(lock));
}

std::exception_ptr Exchange::await(std::uint32_t parcel) {
  auto const start = std::chrono::steady_clock::now();
  Parcel& own = parcels_[parcel];
  std::unique_lock lock(mutex_);
  ++sleepers_;
  own.arrival.wait(lock, [&] { return own.is_delivered || failure_; });
  --sleepers_;
  own.is_delivered = own.is_cancelled = false;
  ++statistics_.waits;
  statistics_.waiting_seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return failure_;
}

bool Exchange::collect(std::vector<Order>& orders, bool sleeps) {
  std::unique_lock lock(mutex_);
  if (sleeps) news_.wait(lock, [&] { return has_news_; });
  if (!std::exchange(has_news_, false)) return true;
  for (std::size_t i = 0; i < parcels_.size(); ++i) {
    for (Handover const& track : parcels_[i].posted) {
      orders[i].waiting.push_back(track);
      orders[i].energy += track.point.energy;
    }
    parcels_[i].posted.clear();
    if (parcels_[i].is_cancelled) orders[i].waiting.clear();
    if (std::exchange(parcels_[i].is_sealed, false)) orders[i].is_sealed = true;
  }
  return !stops_;
}

void Exchange::deliver(std::uint32_t parcel) {
  std::unique_lock lock(mutex_);
  parcels_[parcel].is_delivered = true;
  lock.unlock();
  parcels_[parcel].arrival.notify_one();
}

void Exchange::fail(std::exception_ptr failure) {
  std::lock_guard const lock(mutex_);
  failure_ = std::move(failure);
  for (Parcel& parcel : parcels_) parcel.arrival.notify_one();
}

void Exchange::stop() {
  std::unique_lock lock(mutex_);
  stops_ = true;
  announce(std::move(lock));
}

bool Exchange::has_sleeper() const {
  std::lock_guard const lock(mutex_);
  return sleepers_ > 0;
}

void Exchange::report(Statistics statistics) {
  std::lock_guard const lock(mutex_);
  statistics.waits = statistics_.waits;
  statistics.waiting_seconds = statistics_.waiting_seconds;
  statistics_ = statistics;
}

Statistics Exchange::statistics() const {
  std::lock_guard const lock(mutex_);
  return statistics_;
}

}  // namespace fluence::transport::offload
