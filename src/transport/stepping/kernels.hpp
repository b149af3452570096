#pragma once

#include "transport/stepping/queueing.hpp"
#include "transport/stepping/step_charged.hpp"
#include "transport/stepping/step_photon.hpp"
#include "transport/stepping/step_scorer.hpp"

/// The kernels of a step. Each takes a track from a queue, acts on it, scores, and queues it again.
namespace fluence::transport {

/// How they all score.
struct StepKernel : Queueing {
  FLUENCE_FUNCTION Scorer scorer_for(std::uint64_t primary) const {
    return {params.tallies, state.sums, params.source.trial_of(primary),
            params.source.weight_of(primary)};
  }

  FLUENCE_FUNCTION Ray axis_of(std::uint64_t primary) const {
    return params.source.axis(primary, params.seed);
  }

  template <bool Curved>
  FLUENCE_FUNCTION void score(Track const& before, Track const& track, Step const& step) const {
    StepScorer<Curved>{params, state.sums, state.event_bins}.score(
        {before.nav.path, track.nav.path, before.position, track.position,
         before.particle.direction, step.deposit, step.length, track.particle.energy, 0, 0, 1,
         track.primary, before.nav.volume, track.nav.volume, track.particle.species});
  }

  /// Nothing in the step of a lost track can be trusted, so it ends where it last was.
  FLUENCE_FUNCTION void undo_if_lost(std::uint32_t slot, Track& track, Step& step) const {
    if (step.fate != Step::Fate::lost) return;
    track = state.slots[slot].load();
    step = {Step::Fate::lost};
  }

  /// Keeps a track that lives, and accounts for the energy of one that does not. Returns its queue.
  template <bool Curved = false>
  FLUENCE_FUNCTION Queue finish(std::uint32_t slot, Track const& track, Step const& step) const {
    if (state.scores_steps) score<Curved>(state.slots[slot].load(), track, step);
    if (step.fate == Step::Fate::alive) {
      state.slots[slot].store(track);
      return step.process == Process::none ? next_queue(track) : queue_of(step.process);
    }
    if (step.fate != Step::Fate::stopped) score_loss(track, step.fate);
    return Queue::vacant;
  }

  /// Has `take_step` move a track until it interacts, ends or has had its share of this launch.
  template <class TakeStep>
  FLUENCE_FUNCTION void advance(std::uint32_t slot, TakeStep take_step) const {
    for (std::uint32_t left = state.ledger->stride;;) {
      Queue const queue = take_step(slot);
      bool const flies_on = queue == Queue::next_photons || queue == Queue::next_charged;
      if (!flies_on || --left == 0) return enqueue(queue, slot);
      exec::fetch_add(&state.ledger->repeats.value, std::uint32_t{1});
    }
  }

 private:
  FLUENCE_FUNCTION void score_loss(Track const& track, Step::Fate fate) const {
    Scorer const scorer = scorer_for(track.primary);
    double const energy = track.particle.available_energy();
    if (fate == Step::Fate::escaped) {
      scorer.add(TallyLayout::escaped_energy, energy);
      if (track.is_primary() && scorer.has_exit()) {
        scorer.add_exit(axis_of(track.primary).direction, track.particle.direction,
                        track.particle.energy);
      }
      return;
    }
    bool const looping = fate == Step::Fate::looping;
    bool const lost = fate == Step::Fate::lost;
    std::uint32_t const failed = lost ? TallyLayout::lost_tracks : TallyLayout::stuck_tracks;
    scorer.count(looping ? std::uint32_t{TallyLayout::looping_tracks} : failed, energy);
    if (looping) return;
    std::uint32_t const place = exec::fetch_add(&state.ledger->failed.value, std::uint32_t{1});
    if (place >= state.failures.size) return;
    state.failures[place] = {track.particle, track.position,   track.primary,
                             track.id,       track.nav.volume, lost};
  }
};

struct PlanStep {
  Ledger* ledger;

  FLUENCE_FUNCTION void operator()(std::uint32_t /*index*/) const { ledger->plan_step(); }
};

/// Fills vacant slots as the ledger has planned. Unless it `Locates` primaries, they all start at
/// Params::source_nav, and it needs no navigator.
template <bool Locates, SolidSet Known = SolidSet::boxes>
struct StartTracks : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    Ledger& ledger = *state.ledger;
    std::uint32_t const slot = state.entries(Queue::vacant)[ledger.size(Queue::vacant) + index];
    Track const track = index < ledger.starting_secondaries
                            ? state.stack[ledger.waiting.value + index].load()
                            : make_primary(ledger.next_primary - (ledger.starting - index));
    state.slots[slot].store(track);
    enqueue(track.particle.species == Species::photon ? Queue::photons : Queue::charged, slot);
  }

  FLUENCE_FUNCTION Track make_primary(std::uint64_t index) const {
    Primary const primary = params.source.template primary<Known>(index, params.seed);
    Track track{primary.particle, primary.position, params.source_nav, index};
    if constexpr (Locates) track.nav = params.navigator<Known>().locate(track.position);
    Particle& particle = track.particle;
    Scorer const scorer = scorer_for(index);
    if (track.nav.in_world() && is_transportable(particle.energy)) {
      scorer.add(TallyLayout::source_energy, particle.available_energy());
      return track;
    }
    // The slot is taken already. An electron at rest gives it back in one step.
    if (primary.exists())
      scorer.count(TallyLayout::skipped(particle.species, !track.nav.in_world()), particle.energy);
    particle = {particle.direction, 0, Species::electron};
    track.nav = {0, params.hierarchy.world()};
    return track;
  }
};

template <SolidSet Known>
struct AdvancePhotons : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    advance(state.entries(Queue::photons)[index], [&](std::uint32_t slot) { return take(slot); });
  }

  FLUENCE_FUNCTION Queue take(std::uint32_t slot) const {
    Track track = state.slots[slot].load();
    Step step = step_photon<Known>(params, track);
    undo_if_lost(slot, track, step);
    return finish(slot, track, step);
  }
};

template <SolidSet Known, FieldKind Kind, class Bins>
struct AdvanceCharged : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    advance(state.entries(Queue::charged)[index], [&](std::uint32_t slot) { return take(slot); });
  }

  FLUENCE_FUNCTION Queue take(std::uint32_t slot) const {
    Track track = state.slots[slot].load();
    History history = track.actions == 0 ? History{} : state.slots[slot].history;
    std::uint32_t const volume = track.nav.volume;

    Step step = ChargedStep<Known, Kind, Bins>(params, track, history, bins_for(track)).take();

    undo_if_lost(slot, track, step);
    if (step.fate == Step::Fate::alive) state.slots[slot].history = history;
    Scorer const scorer = scorer_for(track.primary);
    scorer.add(TallyLayout::deposit(volume), step.deposit);
    scorer.add(TallyLayout::length(volume), step.length);
    return finish<Kind != FieldKind::none>(slot, track, step);
  }

 private:
  FLUENCE_FUNCTION Bins bins_for(Track const& track) const {
    if constexpr (Bins::exist) {
      Scoring const& scoring = params.tallies.scoring;
      return {params.named, scoring, scoring.has_profile() ? axis_of(track.primary) : Ray{}};
    } else {
      return {};
    }
  }
};

/// The first product keeps the slot, and the second waits on the stack.
template <Process Which>
struct Interact : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(queue_of(Which))[index];
    Track track = state.slots[slot].load();
    Rng rng = track.next_rng(params.seed);

    Outcome const outcome =
        interact<Which>(params.physics, params.medium_at(track.nav), track.particle, rng);

    track.cause = Which;
    if (outcome.has_second) {
      exec::append(state.stack, &state.ledger->waiting.value)
          .store(track.spawn(outcome.second, rng));
    }
    track.particle = outcome.first;
    if constexpr (absorbs(Which)) track = track.spawn(outcome.first, rng);
    state.slots[slot].store(track);
    enqueue(next_queue(track), slot);

    // These come last, when the products no longer take registers.
    if (state.scores_steps) score<false>(track, track, {.deposit = outcome.deposit});
    scorer_for(track.primary).add(TallyLayout::deposit(track.nav.volume), outcome.deposit);
  }
};

}  // namespace fluence::transport
