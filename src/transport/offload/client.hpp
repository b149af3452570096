#pragma once

#include "exec/hints.hpp"
#include "transport/offload/recorder.hpp"
#include "transport/stepping/pool_view.hpp"
#include "transport/tally/bin_surfaces.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::transport::offload {

/// The offload as a client of the track pool (see PoolView). Steps go to the sums and cells of
/// their sub-event, or into its log, and tracks go back where the host wants them.
struct Client : PoolView {
  static constexpr bool has_columns = true;
  static constexpr bool has_precise_list = true;
  static constexpr bool sees_every_step = true;
  using Bins = NoBinSurfaces;

  OffloadState offload;

  FLUENCE_FUNCTION static Bins bins_for(Track const& /*track*/) { return {}; }

  /// A track's own key is all that decides its random numbers.
  FLUENCE_FUNCTION static std::uint64_t history_of(Track const& /*track*/) { return 0; }

  /// The pool is given no primaries to start: all tracks come through `submit`.
  FLUENCE_FUNCTION static NewTrack make_primary(std::uint64_t /*index*/) { return {}; }

  /// Puts a track from the host on the stack. Any `number` chooses the part of the balance.
  FLUENCE_FUNCTION void submit(IncomingTrack const& incoming, std::uint32_t number) const {
    Point const& point = incoming.track.point;
    Track track;
    track.particle = {point.direction, point.energy, incoming.track.species};
    track.position = point.position + push_at(point.position) * point.direction;
    track.nav = params.navigator<SolidSet::all>().locate(track.position);
    track.primary = TrackOwner{incoming.subevent, incoming.track.ancestor}.packed();
    track.id = incoming.track.key;
    TrackExtras extras{.time = point.time, .weight = incoming.track.weight};
    on_secondary(number, track);
    if (offload.has_logs()) extras.parent = recorder().submit(track, point, incoming.rank);
    if (track.nav.in_world()) return push<true>(track, extras);
    count_end(number, track, Step::Fate::escaped);
  }

  FLUENCE_FUNCTION bool before_step(std::uint32_t slot, Track const& track) const {
    if (offload.has_logs() && track.actions == 0) {
      offload.histories[slot] = {.birth = static_cast<std::uint32_t>(state.columns.parents[slot])};
    }
    bool const is_stopped_muon =
        is_muon(track.particle.species) && offload.host_ends_muons && track.particle.energy == 0;
    if (!offload.readouts[track.nav.volume].returns && !is_stopped_muon) return true;
    on_end(slot, track, state.columns.load(slot), Step::Fate::returned);
    return false;
  }

  FLUENCE_FUNCTION void amend_step(std::uint32_t slot, Track& track, Step& step) const {
    if (offload.limits.size == 0) return;
    exec::forget_loads();
    Track const before = state.slots[slot].load();
    offload.limits[before.nav.volume].apply(offload.reaction_tables, params.seed, before,
                                            state.columns.times[slot], track, step);
    if (is_muon(track.particle.species) && offload.host_ends_muons &&
        absorbs(MuonProcesses{}, step.process)) {
      step.process = Process::none;
      if (step.fate == Step::Fate::alive && track.particle.energy > 0)
        step.fate = Step::Fate::reacts;
    }
  }

  /// A photon's flight deposits nothing, and only records have it, or the time that it takes.
  FLUENCE_FUNCTION bool needs_flight(Step const& /*step*/) const {
    return state.columns.times != nullptr;
  }

  template <bool Curved>
  FLUENCE_FUNCTION void on_step(FinishedStep const& finished) const {
    auto const& [slot, before, after, step, extras, end_time, interaction] = finished;
    EventEnergyBalance& balance = balance_of(before, slot);
    add(balance, balance.deposited, step.deposit);
    if (offload.has_logs()) return recorder().log(finished);

    if (!offload.readouts[before.nav.volume].cells || !(step.deposit > 0 || step.length > 0))
      return;
    std::uint32_t const subevent = TrackOwner::of(before.primary).subevent;
    CellEntry* const cell =
        extras.weight == 1 ? offload.cells.find(subevent, before.nav, slot) : nullptr;
    if (cell == nullptr) return recorder().send_cell(finished);
    add(balance, cell->deposit, step.deposit);
    add(balance, cell->length, step.length);
  }

  FLUENCE_FUNCTION bool keeps_product(std::uint32_t slot, Track const& parent,
                                      Particle const& product, Rng& rng, double& deposit) const {
    if (offload.applies_cuts && product.species != Species::positron) {
      Medium const& medium = params.medium_at(parent.nav);
      if (product.energy <
          (is_charged(product.species) ? medium.electron_cut : medium.photon_cut)) {
        deposit += product.energy;
        return false;
      }
    }
    float const factor = roulette_factor(slot, parent, product);
    if (factor == 1 || factor * rng.uniform() < 1) return true;
    EventEnergyBalance& balance = balance_of(parent, slot);
    add(balance, balance.killed, product.available_energy());
    return false;
  }

  FLUENCE_FUNCTION void on_product(std::uint32_t slot, Track const& parent, Particle const& product,
                                   TrackExtras& extras) const {
    float const factor = roulette_factor(slot, parent, product);
    extras.weight *= factor;
    if (!offload.has_logs()) return;
    extras.parent = recorder().log_product(slot, parent, product, extras.time, factor);
  }

  FLUENCE_FUNCTION void on_secondary(std::uint32_t slot, Track const& parent) const {
    exec::fetch_add(&balance_of(parent, slot).alive, std::uint64_t{1});
  }

  FLUENCE_FUNCTION void on_untracked(std::uint32_t slot, Track const& parent, Untracked /*kind*/,
                                     double energy) const {
    EventEnergyBalance& balance = balance_of(parent, slot);
    add(balance, balance.escaped, energy);
  }

  FLUENCE_FUNCTION void on_end(std::uint32_t slot, Track const& track, TrackExtras const& extras,
                               Step::Fate fate) const {
    if (offload.has_logs()) {
      if (fate != Step::Fate::stopped) recorder().log_end(slot, track, extras.time, fate);
    } else if (fate >= Step::Fate::returned) {
      recorder().send_track(track, extras, fate);
    }
    count_end(slot, track, fate);
  }

 private:
  FLUENCE_FUNCTION Recorder recorder() const { return {offload, &state.counters->recorded.value}; }

  FLUENCE_FUNCTION void count_end(std::uint32_t slot, Track const& track, Step::Fate fate) const {
    EventEnergyBalance& balance = balance_of(track, slot);
    if (fate != Step::Fate::stopped) {
      FixedSum& sum = fate == Step::Fate::escaped    ? balance.escaped
                      : fate >= Step::Fate::returned ? balance.returned
                                                     : balance.killed;
      add(balance, sum, track.particle.available_energy());
      if (&sum == &balance.killed) exec::fetch_add(&balance.killed_tracks, std::uint64_t{1});
    }
    exec::fetch_add(&balance.alive, ~std::uint64_t{0});
  }

  /// What the weight of a product that survives is multiplied by.
  FLUENCE_FUNCTION float roulette_factor(std::uint32_t slot, Track const& parent,
                                         Particle const& product) const {
    if (offload.limits.size == 0) return 1;
    Roulette const& roulette = offload.limits[parent.nav.volume].of(product.species).roulette;
    return product.energy < roulette.energy && state.columns.weights[slot] <= 1 ? roulette.factor
                                                                                : 1;
  }

  FLUENCE_FUNCTION EventEnergyBalance& balance_of(Track const& track, std::uint32_t slot) const {
    return offload.balance(TrackOwner::of(track.primary).subevent, slot);
  }

  /// `balance` counts an overflow.
  FLUENCE_FUNCTION static void add(EventEnergyBalance& balance, FixedSum& sum, double value) {
    if (!PendingAddition(sum, value, false).finish()) {
      exec::fetch_add(&balance.overflows, std::uint64_t{1});
    }
  }
};

/// Launches the kernel of muons; see AdvanceMuons.
void advance_muons(char const* name, exec::DeviceCount count, Client const& client);

}  // namespace fluence::transport::offload
