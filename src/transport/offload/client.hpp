#pragma once

#include "transport/offload/device_state.hpp"
#include "transport/stepping/pool_view.hpp"
#include "transport/tally/bin_surfaces.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::transport::offload {

/// The offload as a client of the track pool (see PoolView). Steps go to the sums and cells of
/// their sub-event, or into records for the host, and tracks go back where the host wants them.
struct Client : PoolView {
  static constexpr bool has_columns = true;
  static constexpr bool has_precise_list = false;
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
    on_secondary(number, track);
    if (track.nav.in_world()) return push<true>(track, {.time = point.time});
    on_end(number, track, {}, Step::Fate::escaped);
  }

  FLUENCE_FUNCTION bool before_step(std::uint32_t slot, Track const& track) const {
    if (!offload.readouts[track.nav.volume].returns) return true;
    TrackExtras const extras = state.columns.load(slot);
    begin_record(track, extras, {.returns = true});
    EventEnergyBalance& balance = balance_of(track, slot);
    add(balance, balance.returned, track.particle.available_energy());
    on_end(slot, track, extras, Step::Fate::stopped);
    return false;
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

    Readout const wanted = offload.readouts[before.nav.volume];
    Readout for_host{.steps = wanted.steps && (step.deposit > 0 || offload.empty_steps)};
    if (wanted.cells && (step.deposit > 0 || step.length > 0)) {
      CellEntry* const cell =
          offload.cells.find(TrackOwner::of(before.primary).subevent, before.nav, slot);
      for_host.cells = cell == nullptr;
      if (cell != nullptr) {
        add(balance, cell->deposit, step.deposit);
        add(balance, cell->length, step.length);
      }
    }
    if (!for_host.steps && !for_host.cells) return;

    SensitiveStep& record = begin_record(before, extras, for_host);
    record.post = point_of(after, end_time);
    record.deposit = step.deposit;
    record.length = finished.length();
    record.process = interaction;
    record.leaves = !after.nav.is(before.nav);
    record.is_last = step.fate != Step::Fate::alive;
  }

  FLUENCE_FUNCTION void on_secondary(std::uint32_t slot, Track const& parent) const {
    exec::fetch_add(&balance_of(parent, slot).alive, std::uint64_t{1});
  }

  FLUENCE_FUNCTION void on_end(std::uint32_t slot, Track const& track,
                               TrackExtras const& /*extras*/, Step::Fate fate) const {
    EventEnergyBalance& balance = balance_of(track, slot);
    if (fate != Step::Fate::stopped) {
      bool const escaped = fate == Step::Fate::escaped;
      add(balance, escaped ? balance.escaped : balance.killed, track.particle.available_energy());
      if (!escaped) exec::fetch_add(&balance.killed_tracks, std::uint64_t{1});
    }
    exec::fetch_add(&balance.alive, ~std::uint64_t{0});
  }

 private:
  FLUENCE_FUNCTION EventEnergyBalance& balance_of(Track const& track, std::uint32_t slot) const {
    return offload.balance(TrackOwner::of(track.primary).subevent, slot);
  }

  /// `balance` counts an overflow.
  FLUENCE_FUNCTION static void add(EventEnergyBalance& balance, FixedSum& sum, double value) {
    add_to_sum({&sum, 1}, 0, value, [&] { exec::fetch_add(&balance.overflows, std::uint64_t{1}); });
  }

  FLUENCE_FUNCTION static Point point_of(Track const& track, double time) {
    return {track.position, track.particle.direction, track.particle.energy, time};
  }

  /// Fills in what is known at the start of a step.
  FLUENCE_FUNCTION SensitiveStep& begin_record(Track const& track, TrackExtras const& extras,
                                               Readout readout) const {
    Record& record = offload.records[exec::take_ticket(&state.counters->recorded.value)];
    TrackOwner const owner = TrackOwner::of(track.primary);
    record.subevent = owner.subevent;
    record.readout = readout;
    SensitiveStep& step = record.step;
    step.path = track.nav.path;
    step.pre = point_of(track, extras.time);
    step.track = track.id;
    step.parent = extras.parent;
    step.number = track.actions;
    step.ancestor = owner.ancestor;
    step.volume = track.nav.volume;
    step.species = track.particle.species;
    return step;
  }
};

}  // namespace fluence::transport::offload
