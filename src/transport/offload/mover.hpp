#pragma once

#include "exec/hints.hpp"
#include "transport/offload/books.hpp"
#include "transport/stepping/queueing.hpp"
#include "transport/stepping/step_charged.hpp"
#include "transport/stepping/step_photon.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::transport::offload {

/// What the service's kernels can do to the track in a slot. Each deed leaves at most one record,
/// and returns the queue that the track then belongs in.
struct Mover : Queueing {
  OffloadState offload;

  template <SolidSet Known>
  FLUENCE_FUNCTION Queue move_photon(std::uint32_t slot) const {
    Track track = load(slot);
    if (offload.duties[track.nav.volume].returns) return hand_back(slot);
    Step const step = step_photon<Known>(params, track);
    return settle(slot, track, step);
  }

  template <SolidSet Known, FieldKind Kind>
  FLUENCE_FUNCTION Queue move_charged(std::uint32_t slot) const {
    Track track = load(slot);
    if (offload.duties[track.nav.volume].returns) return hand_back(slot);
    History history = track.actions == 0 ? History{} : state.slots[slot].history;
    Step const step = ChargedStep<Known, Kind>(params, track, history).take();
    state.slots[slot].history = history;
    return settle(slot, track, step);
  }

  /// The first product keeps the slot, and the second waits on the stack.
  template <Process Which>
  FLUENCE_FUNCTION Queue collide(std::uint32_t slot) const {
    Track track = load(slot);
    Rng rng = track.next_rng(params.seed);
    Outcome const outcome =
        interact<Which>(params.physics, params.medium_at(track.nav), track.particle, rng);

    track.primary = reload(slot).primary;
    double const time = time_in(slot);
    if (SensitiveStep* const step = score(slot, track, outcome.deposit, 0)) {
      step->post = step->pre;
      step->post.energy = absorbs(Which) ? 0 : outcome.first.energy;
      if constexpr (!absorbs(Which)) step->post.direction = outcome.first.direction;
      step->process = Which;
      step->is_last = absorbs(Which);
    }

    track.cause = Which;
    if (outcome.has_second) push(track.spawn(outcome.second, rng), time, slot);
    track.particle = outcome.first;
    if constexpr (absorbs(Which)) track = track.spawn(outcome.first, rng);
    state.slots[slot].store(track);
    return next_queue(track);
  }

 protected:
  /// Puts a new track on the stack. Any `number` chooses the share that counts it.
  FLUENCE_FUNCTION void push(Track const& track, double time, std::uint32_t number) const {
    std::uint32_t const place = exec::take_ticket(&state.ledger->waiting.value);
    state.stack[place].store(track);
    if (offload.keeps_time()) offload.stack_times[place] = time;
    exec::fetch_add(&offload.share(Owner::of(track.primary).account, number).alive,
                    std::uint64_t{1});
  }

  FLUENCE_FUNCTION void add(FixedSum& sum, double value) const {
    add_to_sum({&sum, 1}, 0, value,
               [this] { exec::fetch_add(&offload.books->faults, std::uint32_t{1}); });
  }

 private:
  /// The track without its Owner, for the physics.
  FLUENCE_FUNCTION Track load(std::uint32_t slot) const {
    Track track = state.slots[slot].load();
    track.primary = 0;
    return track;
  }

  /// The track as it was. Reading it again leaves the registers to the physics until then.
  FLUENCE_FUNCTION Track reload(std::uint32_t slot) const {
    exec::forget_loads();
    return state.slots[slot].load();
  }

  FLUENCE_FUNCTION double time_in(std::uint32_t slot) const {
    return offload.keeps_time() ? offload.times[slot] : 0;
  }

  FLUENCE_FUNCTION static Point point_of(Track const& track, double time) {
    return {track.position, track.particle.direction, track.particle.energy, time};
  }

  /// As in Geant4, a whole step is taken at the speed with which it starts.
  FLUENCE_FUNCTION static double duration(Particle const& particle, double length) {
    constexpr double light_speed = 29.9792458 * units::cm / units::ns;
    if (length == 0 || particle.species == Species::photon) return length / light_speed;
    return length / (light_speed * std::sqrt(beta_squared(particle.energy)));
  }

  /// Scores a step, and keeps or ends its track. A lost one ends where it last was.
  FLUENCE_FUNCTION Queue settle(std::uint32_t slot, Track& track, Step const& taken) const {
    Track const before = reload(slot);
    if (taken.fate == Step::Fate::lost) return end(slot, before, taken.fate);
    track.primary = before.primary;
    bool const lives = taken.fate == Step::Fate::alive;

    double length = taken.length;
    double time = 0;
    if (offload.keeps_time()) {
      if (track.particle.species == Species::photon)
        length = norm(track.position - before.position);
      time = offload.times[slot] + duration(before.particle, length);
    }
    if (SensitiveStep* const step = score(slot, before, taken.deposit, taken.length)) {
      step->post = point_of(track, time);
      step->length = length;
      step->leaves = !track.nav.is(before.nav);
      step->is_last = !lives;
    }

    if (!lives) return end(slot, track, taken.fate);
    state.slots[slot].store(track);
    if (offload.keeps_time()) offload.times[slot] = time;
    return taken.process == Process::none ? next_queue(track) : queue_of(taken.process);
  }

  /// Adds a deposit and a length of charged track to the sums of a track's owner and site. If the
  /// host needs the step, it returns a record of its start, for the caller to complete.
  FLUENCE_FUNCTION SensitiveStep* score(std::uint32_t slot, Track const& track, double deposit,
                                        double length) const {
    std::uint32_t const account = Owner::of(track.primary).account;
    add(offload.share(account, slot).deposited, deposit);
    Duties const duties = offload.duties[track.nav.volume];
    Duties left;
    left.steps = duties.steps && (deposit > 0 || offload.empty_steps);
    if (duties.cells && (deposit > 0 || length > 0)) {
      CellEntry* const cell = offload.cells.find(account, track.nav, slot);
      left.cells = cell == nullptr;
      if (cell != nullptr) {
        add(cell->deposit, deposit);
        add(cell->length, length);
      }
    }
    if (!left.steps && !left.cells) return nullptr;
    SensitiveStep& step = begin_record(slot, left);
    step.deposit = deposit;
    return &step;
  }

  /// A step that starts with the track in a slot.
  FLUENCE_FUNCTION SensitiveStep& begin_record(std::uint32_t slot, Duties duties) const {
    Record& record = offload.records[exec::take_ticket(&offload.books->recorded.value)];
    Track const track = reload(slot);
    record.account = Owner::of(track.primary).account;
    record.duties = duties;
    SensitiveStep& step = record.step;
    step.path = track.nav.path;
    step.pre = point_of(track, time_in(slot));
    step.length = 0;
    step.track = track.id;
    step.number = track.actions;
    step.ancestor = Owner::of(track.primary).ancestor;
    step.volume = track.nav.volume;
    step.species = track.particle.species;
    step.process = Process::none;
    step.leaves = false;
    return step;
  }

  FLUENCE_FUNCTION Queue hand_back(std::uint32_t slot) const {
    begin_record(slot, {false, false, true});
    Track const stored = reload(slot);
    add(offload.share(Owner::of(stored.primary).account, slot).returned,
        stored.particle.available_energy());
    return end(slot, stored, Step::Fate::stopped);
  }

  FLUENCE_FUNCTION Queue end(std::uint32_t slot, Track const& track, Step::Fate fate) const {
    Account& share = offload.share(Owner::of(track.primary).account, slot);
    if (fate != Step::Fate::stopped) {
      bool const escaped = fate == Step::Fate::escaped;
      add(escaped ? share.escaped : share.killed, track.particle.available_energy());
      if (!escaped) exec::fetch_add(&share.killed_tracks, std::uint64_t{1});
    }
    exec::fetch_add(&share.alive, ~std::uint64_t{0});
    return Queue::vacant;
  }
};

}  // namespace fluence::transport::offload
