#pragma once

#include "exec/hints.hpp"
#include "transport/offload/books.hpp"
#include "transport/stepping/state.hpp"
#include "transport/stepping/step_charged.hpp"
#include "transport/stepping/step_photon.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::transport::offload {

/// What the service's kernels can do to the track in a slot. Each deed leaves at most one record,
/// and returns the queue that the track then belongs in.
struct Mover {
  Params params;
  State state;
  OffloadState offload;

  FLUENCE_FUNCTION void enqueue(Queue queue, std::uint32_t slot) const {
    exec::append(state.entries(queue), &state.ledger->size(queue)) = slot;
  }

  template <Repertoire Known>
  FLUENCE_FUNCTION Queue move_photon(std::uint32_t slot) const {
    Track track = load(slot);
    if (offload.duties[track.site.volume].returns) return hand_back(slot, track);
    Step const step = step_photon<Known>(params, track);
    return settle(slot, track, step);
  }

  template <Repertoire Known, FieldKind Kind>
  FLUENCE_FUNCTION Queue move_charged(std::uint32_t slot) const {
    Track track = load(slot);
    if (offload.duties[track.site.volume].returns) return hand_back(slot, track);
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
        interact<Which>(params.physics, params.medium_at(track.site), track.particle, rng);

    Track const before = reload(slot);
    double const time = time_in(slot);
    track.primary = before.primary;
    track.cause = Which;
    if (outcome.has_second) push(track.spawn(outcome.second, rng), time, slot);
    track.particle = outcome.first;
    if constexpr (absorbs(Which)) track = track.spawn(outcome.first, rng);
    state.slots[slot].store(track);

    SensitiveStep step = begin_step(before, time);
    step.post = {before.position,
                 absorbs(Which) ? before.particle.direction : outcome.first.direction,
                 absorbs(Which) ? 0 : outcome.first.energy, time};
    step.deposit = outcome.deposit;
    step.process = Which;
    step.is_last = absorbs(Which);
    score(Owner::of(before.primary).account, slot, step);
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
    add_to_sum(&sum, value, [this] { exec::fetch_add(&offload.books->faults, std::uint32_t{1}); });
  }

 private:
  FLUENCE_FUNCTION static Queue next_queue(Track const& track) {
    return track.particle.species == Species::photon ? Queue::next_photons : Queue::next_charged;
  }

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

  FLUENCE_FUNCTION static SensitiveStep begin_step(Track const& before, double time) {
    SensitiveStep step;
    step.path = before.site.path;
    step.pre = point_of(before, time);
    step.track = before.id;
    step.number = before.actions;
    step.ancestor = Owner::of(before.primary).ancestor;
    step.volume = before.site.volume;
    step.species = before.particle.species;
    return step;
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
    std::uint32_t const account = Owner::of(before.primary).account;
    if (taken.fate == Step::Fate::lost)
      return end(offload.share(account, slot), before, taken.fate);
    track.primary = before.primary;
    bool const lives = taken.fate == Step::Fate::alive;
    if (lives) state.slots[slot].store(track);

    SensitiveStep step = begin_step(before, time_in(slot));
    step.post = point_of(track, 0);
    step.deposit = taken.deposit;
    step.length = taken.length;
    step.leaves = !track.site.is(before.site);
    step.is_last = !lives;
    if (offload.keeps_time()) {
      if (step.species == Species::photon) step.length = norm(track.position - before.position);
      step.post.time = step.pre.time + duration(before.particle, step.length);
      offload.times[slot] = step.post.time;
    }
    score(account, slot, step);

    if (!lives) return end(offload.share(account, slot), track, taken.fate);
    return taken.process == Process::none ? next_queue(track) : queue_of(taken.process);
  }

  FLUENCE_FUNCTION void score(std::uint32_t account, std::uint32_t slot,
                              SensitiveStep const& step) const {
    Duties const duties = offload.duties[step.volume];
    Duties left;
    left.steps = duties.steps && (step.deposit > 0 || offload.empty_steps);
    double const length = step.species == Species::photon ? 0 : step.length;
    if (duties.cells && (step.deposit > 0 || length > 0)) {
      CellEntry* const cell = offload.cells.find(account, {step.path, step.volume}, slot);
      left.cells = cell == nullptr;
      if (cell != nullptr) {
        add(cell->deposit, step.deposit);
        add(cell->length, length);
      }
    }
    if (left.steps || left.cells) new_record() = {step, account, left};
    add(offload.share(account, slot).deposited, step.deposit);
  }

  FLUENCE_FUNCTION Record& new_record() const {
    return offload.records[exec::take_ticket(&offload.books->recorded.value)];
  }

  FLUENCE_FUNCTION Queue hand_back(std::uint32_t slot, Track const& track) const {
    Owner const owner = Owner::of(reload(slot).primary);
    Record& record = new_record();
    record.step.post = point_of(track, time_in(slot));
    record.step.track = track.id;
    record.step.ancestor = owner.ancestor;
    record.step.species = track.particle.species;
    record.account = owner.account;
    record.duties = {false, false, true};
    Account& share = offload.share(owner.account, slot);
    add(share.returned, track.particle.available_energy());
    return end(share, track, Step::Fate::stopped);
  }

  FLUENCE_FUNCTION Queue end(Account& share, Track const& track, Step::Fate fate) const {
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
