#pragma once

#include "exec/launch.hpp"
#include "transport/stepping/state.hpp"
#include "transport/stepping/step_charged.hpp"
#include "transport/stepping/step_photon.hpp"
#include "transport/tally/scorer.hpp"

/// The kernels of a step. Each takes a track from a queue, acts on it, scores, and queues it again.
namespace fluence::transport {

/// What they all have and do.
struct StepKernel {
  Params params;
  State state;

  FLUENCE_FUNCTION void enqueue(Queue queue, std::uint32_t slot) const {
    state.entries(queue)[exec::take_ticket(&state.ledger->size(queue))] = slot;
  }

  FLUENCE_FUNCTION static Queue next_queue(Track const& track) {
    return track.particle.species == Species::photon ? Queue::next_photons : Queue::next_charged;
  }

  FLUENCE_FUNCTION Scorer scorer_for(Track const& track) const {
    return {params.tallies, state.sums, track.primary};
  }

  FLUENCE_FUNCTION Ray axis_of(Track const& track) const {
    return {params.source.position, params.source.direction_of(track.primary, params.seed)};
  }

  FLUENCE_FUNCTION void deposit(Track const& track, std::uint32_t volume, Vec3 point,
                                double energy) const {
    Scorer const scorer = scorer_for(track);
    scorer.add(TallyLayout::deposit(volume), energy);
    if (scorer.has_profile() && energy > 0) scorer.add_to_profile(axis_of(track), point, energy);
  }

  /// Keeps a track that lives, and accounts for the energy of one that does not.
  FLUENCE_FUNCTION void finish(std::uint32_t slot, Track const& track, Step const& step) const {
    Queue queue = Queue::vacant;
    if (step.fate == Step::Fate::alive) {
      state.slots.store(slot, track);
      queue = step.process == Process::none ? next_queue(track) : queue_of(step.process);
    } else if (step.fate != Step::Fate::stopped) {
      score_loss(track, step.fate);
    }
    enqueue(queue, slot);
  }

 private:
  FLUENCE_FUNCTION void score_loss(Track const& track, Step::Fate fate) const {
    Scorer const scorer = scorer_for(track);
    bool const escaped = fate == Step::Fate::escaped;
    scorer.add(escaped ? TallyLayout::escaped_energy : TallyLayout::killed_energy,
               track.particle.available_energy());
    if (!escaped) {
      scorer.add(
          fate == Step::Fate::looping ? TallyLayout::looping_tracks : TallyLayout::stuck_tracks, 1);
    } else if (track.is_primary() && scorer.has_exit()) {
      scorer.add_exit(axis_of(track).direction, track.particle.direction, track.particle.energy);
    }
  }
};

struct PlanStep {
  Ledger* ledger;

  FLUENCE_FUNCTION void operator()(std::uint32_t /*index*/) const { ledger->plan_step(); }
};

/// Fills vacant slots as the ledger has planned.
struct StartTracks : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    Ledger& ledger = *state.ledger;
    std::uint32_t const slot = state.entries(Queue::vacant)[ledger.size(Queue::vacant) + index];
    Track const track = index < ledger.starting_secondaries
                            ? state.stack.load(ledger.waiting.value + index)
                            : make_primary(ledger.next_primary - (ledger.starting - index));
    state.slots.store(slot, track);
    enqueue(track.particle.species == Species::photon ? Queue::photons : Queue::charged, slot);
  }

  FLUENCE_FUNCTION Track make_primary(std::uint64_t primary) const {
    Track track{params.source.particle, params.source.position, params.source_site, primary};
    track.particle.direction = params.source.direction_of(primary, params.seed);
    return track;
  }
};

template <Repertoire Known>
struct AdvancePhotons : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(Queue::photons)[index];
    Track track = state.slots.load(slot);
    Step const step = step_photon<Known>(params, track);
    finish(slot, track, step);
  }
};

template <Repertoire Known, FieldKind Kind>
struct AdvanceCharged : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(Queue::charged)[index];
    Track track = state.slots.load(slot);
    History history = track.actions == 0 ? History{} : state.histories[slot];
    Vec3 const start = track.position;
    std::uint32_t const volume = track.site.volume;

    Step const step = ChargedStep<Known, Kind>(params, track, history).take();

    if (step.fate == Step::Fate::alive) state.histories[slot] = history;
    deposit(track, volume, 0.5 * (start + track.position), step.deposit);
    scorer_for(track).add(TallyLayout::length(volume), step.length);
    finish(slot, track, step);
  }
};

/// The first product keeps the slot, and the second waits on the stack.
template <Process Which>
struct Interact : StepKernel {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(queue_of(Which))[index];
    Track track = state.slots.load(slot);
    Rng rng = track.next_rng(params.seed);

    Outcome const outcome =
        interact<Which>(params.physics, params.medium_at(track.site), track.particle, rng);

    deposit(track, track.site.volume, track.position, outcome.deposit);
    if (outcome.has_second) {
      state.stack.store(exec::take_ticket(&state.ledger->waiting.value),
                        track.spawn(outcome.second, rng));
    }
    track.particle = outcome.first;
    if constexpr (absorbs(Which)) track = track.spawn(outcome.first, rng);
    state.slots.store(slot, track);
    enqueue(next_queue(track), slot);
  }
};

}  // namespace fluence::transport
