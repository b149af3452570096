#include <fmt/format.h>

#include <stdexcept>

#include "transport/offload/exchange.hpp"
#include "transport/offload/service.hpp"

namespace fluence::transport::offload {
namespace {

/// The same track, with a direction of unit length.
Handover checked(Handover track) {
  Point& point = track.point;
  double const length = norm(point.direction);
  if (!(point.energy >= 0 && point.energy <= highest_energy)) {
    throw std::invalid_argument(
        fmt::format("a track of {} MeV cannot be offloaded; the limit is {} MeV", point.energy,
                    highest_energy));
  }
  if (!(length > 0) || !std::isfinite(length + norm(point.position) + point.time)) {
    throw std::invalid_argument(
        "a track cannot be offloaded without a finite position, direction and time");
  }
  point.direction = (1 / length) * point.direction;
  return track;
}

}  // namespace

/// Parcels are counted from 0 in the order of their tracks, and take turns at the event's accounts.
struct Event::Parts {
  Exchange& exchange;
  double parcel_energy;
  std::uint32_t accounts = exchange.parcels_per_event();
  std::uint32_t first_account = exchange.open_event();

  std::uint32_t begun = 0;
  std::uint32_t sealed = 0;
  std::uint32_t received = 0;
  double filling = 0;                           ///< the energy in the last that was begun
  std::deque<std::vector<Handover>> held = {};  ///< those that have no account yet
  Uint128 source = 0;
  Harvest harvest = {};

  std::uint32_t account_of(std::uint32_t parcel) const { return first_account + parcel % accounts; }

  /// The parcel that has an account and still takes tracks, if there is one.
  void seal_open() {
    if (sealed < begun - held.size()) exchange.seal(account_of(sealed++));
  }

  void add(Handover const& track) {
    if (begun == 0 || filling >= parcel_energy) {
      seal_open();
      filling = 0;
      if (++begun > accounts) held.emplace_back();
    }
    filling += track.point.energy;
    if (!held.empty()) return held.back().push_back(track);
    exchange.post(account_of(begun - 1), {&track, 1});
  }

  /// Takes in the next parcel, and gives its account to one that is held.
  void receive() {
    std::uint32_t const account = account_of(received++);
    if (std::exception_ptr const failure = exchange.await(account)) std::rethrow_exception(failure);
    harvest.take(exchange.harvest(account));
    if (held.empty()) return;
    exchange.post(account, held.front());
    held.pop_front();
    seal_open();
  }

  /// Leaves it as new, once the device has none of its tracks.
  void reset() {
    seal_open();
    for (std::uint32_t i = received; i < sealed; ++i) exchange.cancel(account_of(i));
    for (; received < sealed; ++received) {
      if (!exchange.await(account_of(received))) exchange.harvest(account_of(received)).clear();
    }
    begun = sealed = received = 0;
    held.clear();
    source = 0;
    harvest.clear();
  }
};

Event::Event(Service& service) : parts_(new Parts{service.exchange(), service.parcel_energy()}) {}

Event::~Event() {
  parts_->reset();
  parts_->exchange.close_event(parts_->first_account);
}

void Event::submit(Handover const& track) {
  Handover const own = checked(track);
  double const energy = Particle{{}, own.point.energy, own.species}.available_energy();
  if (energy == 0) return;
  parts_->add(own);
  parts_->source += units_of(energy);
}

EventResult Event::finish(StepHandler const& handle) {
  Parts& parts = *parts_;
  try {
    parts.seal_open();
    while (parts.received < parts.begun) {
      parts.receive();
      parts.harvest.hand_over_steps(handle);
    }
  } catch (...) {
    parts.reset();
    throw;
  }
  EventResult result = parts.harvest.result(parts.source);
  parts.reset();
  return result;
}

}  // namespace fluence::transport::offload
