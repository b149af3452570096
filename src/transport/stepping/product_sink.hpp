#pragma once

#include "transport/stepping/pool_view.hpp"

namespace fluence::transport {

/// Takes the products of one interaction, however many, and puts them on the stack. It holds the
/// latest back, since that takes the slot if the incident track is absorbed.
template <class Client>
class ProductSink {
 public:
  FLUENCE_FUNCTION ProductSink(Client const& client, std::uint32_t slot, Track const& parent,
                               Rng& rng)
      : client_(client), slot_(slot), parent_(parent), rng_(rng) {}

  /// These two are for the process.
  FLUENCE_FUNCTION void emit(Particle const& product) {
    if (!client_.keeps_product(slot_, parent_, product, rng_, deposited_)) return;
    stack_latest();
    latest_ = product;
    has_latest_ = true;
  }
  FLUENCE_FUNCTION void deposit(double energy) { deposited_ += energy; }

  FLUENCE_FUNCTION double deposited() const { return deposited_; }

  FLUENCE_FUNCTION void stack_latest() {
    if (!has_latest_) return;
    client_.template push<Client::has_columns>(parent_.spawn(latest_, rng_), inherited());
    client_.on_secondary(slot_, parent_);
  }

  /// Returns the queue that the slot then belongs in.
  FLUENCE_FUNCTION Queue give_slot_to_latest() {
    if (!has_latest_) return Queue::vacant;
    client_.state.slots[slot_].store(parent_.spawn(latest_, rng_));
    if constexpr (Client::has_columns) client_.state.columns.store(slot_, inherited());
    return next_queue(latest_.species);
  }

 private:
  FLUENCE_FUNCTION TrackExtras inherited() const {
    if constexpr (!Client::has_columns) return {};
    TrackExtras extras = client_.state.columns.load(slot_);
    extras.parent = parent_.id;
    client_.on_product(slot_, parent_, latest_, extras);
    return extras;
  }

  Client const& client_;
  std::uint32_t slot_;
  Track const& parent_;
  Rng& rng_;
  Particle latest_;
  bool has_latest_ = false;
  double deposited_ = 0;
};

}  // namespace fluence::transport
