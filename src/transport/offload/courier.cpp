#include "transport/offload/courier.hpp"

#include <algorithm>
#include <chrono>

#include "core/threads.hpp"
#include "exec/host_thread.hpp"

namespace fluence::transport::offload {

void Courier::run() noexcept {
  try {
    exec::adopt_device();
    for (bool worked = false; exchange_.collect(orders_, !worked);) {
      deliver_finished();
      worked = has_work();
      if (worked) run_batch();
    }
  } catch (...) {
    exchange_.fail(std::current_exception());
  }
}

bool Courier::has_work() const {
  return !pool_.is_empty() ||
         std::ranges::any_of(orders_, [](Order const& order) { return !order.waiting.empty(); });
}

void Courier::deliver_finished() {
  for (std::uint32_t parcel = 0; parcel < orders_.size(); ++parcel) {
    Order& order = orders_[parcel];
    if (!order.is_sealed || !order.waiting.empty() || pool_.has_tracks(parcel)) continue;
    order.is_sealed = false;
    order.energy = 0;
    exchange_.harvest(parcel).add(pool_.take_cells(parcel));
    exchange_.harvest(parcel).add(pool_.take_sums(parcel));
    exchange_.deliver(parcel);
  }
}

/// The parcel with the least energy waiting goes first. So a small event never queues behind a
/// large one, and large ones end in turn, which lets their threads refill the pool in time.
std::uint32_t Courier::choose_arrivals() {
  constexpr double least_cost = 1 * units::mev;
  std::vector<std::uint32_t> parcels;
  for (std::uint32_t parcel = 0; parcel < orders_.size(); ++parcel) {
    if (!orders_[parcel].waiting.empty()) parcels.push_back(parcel);
  }
  std::ranges::sort(parcels, {}, [&](std::uint32_t parcel) { return orders_[parcel].energy; });

  credit_ = (pool_.is_empty() ? 0 : min(credit_, 0.0)) + pool_.appetite();
  std::span<Arrival> const inbox = pool_.inbox();
  std::uint32_t count = 0;
  for (std::uint32_t const parcel : parcels) {
    Order& order = orders_[parcel];
    for (; !order.waiting.empty() && credit_ > 0 && count < inbox.size();
         order.waiting.pop_front()) {
      Handover const& track = order.waiting.front();
      inbox[count++] = {track, parcel};
      order.energy -= track.point.energy;
      credit_ -= max(track.point.energy, least_cost);
    }
  }
  return count;
}

/// One thread cannot copy steps as fast as the device makes them, so several share the parcels.
void Courier::hand_out(std::span<Record const> records) {
  constexpr std::size_t worth_a_thread = 1 << 13;
  std::uint32_t const threads = clamp<std::size_t>(records.size() / worth_a_thread, 1, carriers_);
  on_host_threads(threads, [&](std::size_t thread) {
    for (Record const& record : records) {
      if (record.account % threads == thread) exchange_.harvest(record.account).add(record);
    }
  });
  statistics_.records += records.size();
}

void Courier::run_batch() {
  auto const start = std::chrono::steady_clock::now();
  std::uint32_t const arrivals = choose_arrivals();
  pool_.run_batch(arrivals, exchange_.has_sleeper());
  pool_.take_records([&](std::span<Record const> records) { hand_out(records); });

  Ledger const ledger = pool_.closed_ledger();
  statistics_.submitted += arrivals;
  statistics_.tracks = ledger.tracks;
  statistics_.steps = ledger.steps;
  ++statistics_.batches;
  statistics_.busy_seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  exchange_.report(statistics_);
}

}  // namespace fluence::transport::offload
