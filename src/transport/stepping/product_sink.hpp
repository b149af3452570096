#pragma once

#include "transport/stepping/pool_view.hpp"

namespace fluence::transport {

/// Takes the products of one interaction, however many, and puts them on the stack. It holds the
/// latest back, since that takes the slot if the incident track is absorbed.
///
/// Most of the electrons that photons make would stop in one short step, within the safety. It
/// takes that step itself, as a part of the interaction, which spares them a slot and two kernels.
template <class Client>
class ProductSink {
 public:
  FLUENCE_FUNCTION ProductSink(Client const& client, std::uint32_t slot, Track const& parent,
                               Rng& rng, float safety)
      : client_(client), slot_(slot), parent_(parent), rng_(rng), safety_(safety) {}

  /// These four are for the process.
  FLUENCE_FUNCTION void emit(Particle const& product) {
    if (!client_.keeps_product(slot_, parent_, product, rng_, deposited_)) return;
    stack_latest();
    latest_ = product;
    has_latest_ = true;
  }
  FLUENCE_FUNCTION void deposit(double energy) { deposited_ += energy; }

  FLUENCE_FUNCTION void leave_untracked(Untracked kind, double energy) {
    client_.on_untracked(slot_, parent_, kind, energy);
  }

  FLUENCE_FUNCTION void wait(double time) {
    stack_latest();
    has_latest_ = false;
    if (double* const times = client_.state.columns.times) times[slot_] += time;
  }

  FLUENCE_FUNCTION double deposited() const { return deposited_; }
  FLUENCE_FUNCTION double stopped_length() const { return stopped_length_; }

  FLUENCE_FUNCTION void stack_latest() {
    if (!has_latest_) return;
    Track const product = parent_.spawn(latest_, rng_);
    if (stop_if_short(product)) return;
    client_.template push<Client::has_columns>(product, inherited());
    client_.on_secondary(slot_, parent_);
  }

  /// Returns the queue that the slot then belongs in.
  FLUENCE_FUNCTION Queue give_slot_to_latest() {
    if (!has_latest_) return Queue::vacant;
    Track const product = parent_.spawn(latest_, rng_);
    if (stop_if_short(product)) return Queue::vacant;
    client_.state.slots[slot_].store(product);
    if constexpr (Client::has_columns) client_.state.columns.store(slot_, inherited());
    exec::take_ticket(&client_.state.counters->heirs.value);
    return next_queue(latest_.species);
  }

 private:
  /// Returns whether a product has been stopped. Its free path is the one that ChargedStep would
  /// sample, so those that go on are the very ones that interact on the way.
  FLUENCE_FUNCTION bool stop_if_short(Track product) {
    if (!(safety_ > 0) || product.particle.species != Species::electron) return false;
    Params const& params = client_.params;
    Medium const& medium = params.medium_at(product.nav);
    if (product.particle.energy > medium.tracking_cut) {
      Slowing const start = params.physics.charged_table(medium, Species::electron)
                                .slowing(static_cast<float>(product.particle.energy));
      if (!(start.range < min(safety_, medium.step_limit))) return false;
      Rng rng = product.next_rng(params.seed, client_.history_of(product));
      if (rng.exponential() / start.majorant < start.range) return false;
      stopped_length_ += start.range;
    }
    deposited_ += product.particle.energy;
    exec::take_ticket(&client_.state.counters->stopped.value);
    return true;
  }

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
  float safety_;  ///< at most `final_range`, and 0 if no product is to be stopped
  Particle latest_;
  bool has_latest_ = false;
  double deposited_ = 0;
  double stopped_length_ = 0;
};

}  // namespace fluence::transport
