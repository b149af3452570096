#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <span>

#include "transport/offload/harvest.hpp"
#include "transport/offload/service.hpp"

namespace fluence::transport::offload {

/// A parcel as the service's thread knows it.
struct Order {
  std::deque<Handover> waiting;  ///< for room on the device
  double energy = 0;             ///< of those
  bool is_sealed = false;        ///< whether no more will come
};

/// Where the threads meet; all that they share is here, under one lock. A parcel is some tracks of
/// one event, with an account on the device and the same number. Its event posts tracks, seals it
/// and waits; the service's thread collects the tracks, and delivers it when they have ended.
class Exchange {
 public:
  Exchange(std::uint32_t events, std::uint32_t parcels_per_event);

  std::uint32_t parcel_count() const { return parcels_.size(); }
  std::uint32_t parcels_per_event() const { return parcels_.size() / is_open_.size(); }

  /// It is the service's from the first post until the delivery, and else the event's.
  Harvest& harvest(std::uint32_t parcel) { return parcels_[parcel].harvest; }

  /// Returns the first of a new event's parcels.
  std::uint32_t open_event();
  void close_event(std::uint32_t first_parcel);

  void post(std::uint32_t parcel, std::span<Handover const> tracks);
  void seal(std::uint32_t parcel);

  /// Drops those of a sealed parcel's tracks that have not started.
  void cancel(std::uint32_t parcel);

  /// Sleeps until a sealed parcel is delivered. Returns what the service threw, if it has failed.
  std::exception_ptr await(std::uint32_t parcel);

  /// Brings the orders up to date, after sleeping until there is news if `sleeps`. Returns false
  /// once the service is to stop.
  bool collect(std::vector<Order>& orders, bool sleeps);
  void deliver(std::uint32_t parcel);
  void fail(std::exception_ptr failure);
  void stop();

  /// Whether a thread sleeps, and so leaves a core free.
  bool has_sleeper() const;

  /// Takes all but the waits, which it counts itself.
  void report(Statistics statistics);
  Statistics statistics() const;

 private:
  struct Parcel {
    Harvest harvest;
    std::vector<Handover> posted;
    std::condition_variable arrival;
    bool is_sealed = false;  ///< since the last collection
    bool is_cancelled = false;
    bool is_delivered = false;
  };

  void announce(std::unique_lock<std::mutex> lock);

  mutable std::mutex mutex_;
  std::condition_variable news_;
  std::vector<Parcel> parcels_;
  std::vector<bool> is_open_;  ///< by event
  std::exception_ptr failure_;
  Statistics statistics_;
  int sleepers_ = 0;
  bool has_news_ = false;
  bool stops_ = false;
};

}  // namespace fluence::transport::offload
