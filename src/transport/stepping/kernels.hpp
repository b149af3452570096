#pragma once

#include "exec/hints.hpp"
#include "transport/stepping/product_sink.hpp"
#include "transport/stepping/step_charged.hpp"
#include "transport/stepping/step_photon.hpp"

/// The kernels of a step, for any client of the pool (see PoolView). Each takes a slot from a
/// queue, acts on its track, tells the client, and puts the slot in another queue.
namespace fluence::transport {

/// What can happen to the track in a slot. Each function returns the slot's next queue.
template <class Client>
struct TrackActions : Client {
  using Client::params;
  using Client::state;

  template <SolidSet Known>
  FLUENCE_FUNCTION Queue advance_photon(std::uint32_t slot) const {
    Track const first = load<species_set(Species::photon)>(slot);
    if (!Client::before_step(slot, first)) return Queue::vacant;
    Track track = first;
    Rng const rng = next_rng(track);
    Step step = PhotonStep<Known, Client::sees_every_step>(params, track, rng).take();
    if (step.fate == Step::Fate::lost) return end_lost<species_set(Species::photon)>(slot);
    Client::amend_step(slot, track, step);
    if (Client::needs_flight(step)) {
      finish_step<species_set(Species::photon), false>(slot, first, track, step);
    } else if (step.fate == Step::Fate::alive) {
      state.slots[slot].store(track);
    }
    if (stops_short_electrons() && step.process != Process::none) {
      state.slots[slot].safety = min<float>(step.safety, Client::safety_for_scoring(track));
    }
    return queue_after(slot, track, step);
  }

  template <SolidSet Known, FieldKind Kind, bool Precise>
  FLUENCE_FUNCTION Queue advance_charged(std::uint32_t slot) const {
    Track const first = load<electron_species>(slot);
    if (!Client::before_step(slot, first)) return Queue::vacant;
    Track track = first;
    ChargedState charged =
        track.actions == 0 ? ChargedState::at_birth(track) : state.slots[slot].charged;
    Rng const rng = next_rng(track);
    Step step = ChargedStep<Known, Kind, typename Client::Bins, Precise>(
                    params, track, charged, rng, Client::bins_for(track))
                    .take();
    if (step.fate == Step::Fate::lost) return end_lost<electron_species>(slot);
    Client::amend_step(slot, track, step);
    if (step.fate == Step::Fate::alive) state.slots[slot].charged = charged;
    finish_step<electron_species, Kind != FieldKind::none>(slot, first, track, step);
    return queue_after(slot, track, step);
  }

  /// `Type` is one model of a process.
  template <class Type>
  FLUENCE_FUNCTION Queue interact_by(std::uint32_t slot) const {
    Track const before = load<Type::acts_on>(slot);
    TrackExtras const extras = extras_of(slot);
    Track track = before;
    track.cause = id_of<Type>();
    Rng rng = next_rng(track);
    bool const has_safety =
        Type::acts_on == species_set(Species::photon) && stops_short_electrons();
    ProductSink<Client> products(*this, slot, track, rng,
                                 has_safety ? state.slots[slot].safety : 0);

    interact<Type>(params.physics, params.medium_at(track.nav), track.particle, rng, products);

    Queue queue = next_queue(track.particle.species);
    if constexpr (Type::absorbs) {
      queue = products.give_slot_to_latest();
      track.particle.energy = 0;
    } else {
      products.stack_latest();
      state.slots[slot].store(track);
    }
    Step const step{.fate = Type::absorbs ? Step::Fate::stopped : Step::Fate::alive,
                    .length = products.stopped_length(),
                    .deposit = products.deposited()};
    Client::template on_step<false>({slot, before, track, step, extras, extras.time, track.cause});
    if (queue == Queue::vacant) Client::on_end(slot, track, extras, step.fate);
    return queue;
  }

  /// The same for a process that is known only at run time.
  template <class... Types>
  FLUENCE_FUNCTION Queue interact_by(ProcessList<Types...> /*list*/, Process process,
                                     std::uint32_t slot) const {
    Queue queue = Queue::vacant;
    static_cast<void>(
        ((process == id_of<Types>() && (queue = interact_by<Types>(slot), true)) || ...));
    return queue;
  }

 protected:
  /// A track that is one of the species that a kernel has `Met`. The compiler can tell from this
  /// that it is no other, and leaves out the code for those.
  template <SpeciesSet Met>
  FLUENCE_FUNCTION Track load(std::uint32_t slot) const {
    Track track = state.slots[slot].load();
    Species& species = track.particle.species;
    if constexpr (Met == species_set(Species::photon)) {
      species = Species::photon;
    } else if constexpr ((Met & ~electron_species) == 0) {
      species = static_cast<Species>(static_cast<int>(species) & 1);
    }
    return track;
  }

  FLUENCE_FUNCTION bool stops_short_electrons() const {
    return !Client::sees_every_step && params.stops_short_electrons;
  }

  FLUENCE_FUNCTION Rng next_rng(Track& track) const {
    return track.next_rng(params.seed, Client::history_of(track));
  }

  FLUENCE_FUNCTION TrackExtras extras_of(std::uint32_t slot) const {
    return Client::has_columns ? state.columns.load(slot) : TrackExtras{};
  }

  /// The slot holds the track as it was until the step is over. Reading it again leaves the
  /// registers to the physics.
  template <SpeciesSet Met>
  FLUENCE_FUNCTION Track reload(std::uint32_t slot) const {
    exec::forget_loads();
    return load<Met>(slot);
  }

  /// Nothing in the step of a lost track can be trusted, so it ends where it last was.
  template <SpeciesSet Met>
  FLUENCE_FUNCTION Queue end_lost(std::uint32_t slot) const {
    Client::on_end(slot, reload<Met>(slot), extras_of(slot), Step::Fate::lost);
    return Queue::vacant;
  }

  /// Stores the track, advances its time, and tells the client. `Curved` says whether the step may
  /// have been bent by a field.
  template <SpeciesSet Met, bool Curved>
  FLUENCE_FUNCTION void finish_step(std::uint32_t slot, Track const& first, Track const& track,
                                    Step const& step) const {
    // A client without columns needs only the volume, which takes one register.
    Track const before = Client::has_columns ? reload<Met>(slot) : first;
    TrackExtras const extras = extras_of(slot);
    FinishedStep finished{slot, before, track, step, extras, extras.time};
    if (Client::has_columns && state.columns.times != nullptr) {
      finished.end_time += before.particle.flight_time(finished.length());
      state.columns.times[slot] = finished.end_time;
    }
    if (step.fate == Step::Fate::alive) state.slots[slot].store(track);
    Client::template on_step<Curved>(finished);
  }

  FLUENCE_FUNCTION Queue queue_after(std::uint32_t slot, Track const& track,
                                     Step const& step) const {
    if (step.fate != Step::Fate::alive) {
      Client::on_end(slot, track, extras_of(slot), step.fate);
      return Queue::vacant;
    }
    return step.process == Process::none ? next_queue(track.particle.species)
                                         : queue_of(step.process);
  }
};

struct PlanStep {
  QueueCounters* counters;
  std::uint32_t fused_steps;

  FLUENCE_FUNCTION void operator()(std::uint32_t /*index*/) const {
    counters->plan_step(fused_steps);
  }
};

/// A fused step's kernel takes all the tracks that are advancing, but for the muons.
struct LeaveOutMuons {
  QueueCounters* counters;

  FLUENCE_FUNCTION void operator()(std::uint32_t /*index*/) const {
    counters->advancing -= counters->size(Queue::muons);
  }
};

/// Fills vacant slots as planned: from the stack, and then with `Source::make_primary`.
template <class Source>
struct StartTracks : Source {
  using Source::state;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    QueueCounters& counters = *state.counters;
    std::uint32_t const slot = state.entries(Queue::vacant)[counters.size(Queue::vacant) + index];
    std::uint32_t const place = counters.waiting.value + index;
    NewTrack const start =
        index < counters.starting_secondaries
            ? NewTrack{state.stack[place].load(), state.stack_columns.load(place)}
            : Source::make_primary(counters.next_primary - (counters.starting - index));
    state.slots[slot].store(start.track);
    state.columns.store(slot, start.extras);
    Source::enqueue(first_queue(start.track.particle.species), slot);
  }
};

/// The tracks that a launch advances. If they are `all`, it is *fused*: it takes them through their
/// interactions too. When tracks are few, an event waits for its longest chain of steps, and this
/// spares that chain most of the launches.
enum class Scope { photons, charged, all };

/// The stepping loop. A kernel that is `Compiled` for all tracks serves any `scope`. Only a
/// `Precise` one serves media of that physics list.
template <class Client, SolidSet Known, FieldKind Kind, Scope Compiled, bool Precise = false>
struct AdvanceTracks : TrackActions<Client> {
  using Client::state;
  Scope scope = Compiled;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const photons = covers(Scope::photons) ? state.counters->size(Queue::photons) : 0;
    bool is_photon = !covers(Scope::charged) || index < photons;
    std::uint32_t const slot = is_photon ? state.entries(Queue::photons)[index]
                                         : state.entries(Queue::charged)[index - photons];

    for (std::uint32_t steps_left = state.counters->steps_per_launch;;) {
      Queue queue = advance(slot, is_photon);
      if constexpr (Compiled == Scope::all) {
        if (scope == Scope::all && queue < Queue::vacant) {
          queue = this->interact_by(ShowerProcesses{}, static_cast<Process>(queue), slot);
        }
      }
      bool const flies_on = queue == Queue::next_photons || queue == Queue::next_charged;
      if (!flies_on || --steps_left == 0) return Client::enqueue(queue, slot);
      is_photon = queue == Queue::next_photons;
      exec::fetch_add(&state.counters->repeats.value, std::uint32_t{1});
    }
  }

 private:
  FLUENCE_FUNCTION bool covers(Scope part) const {
    return Compiled == Scope::all ? scope == Scope::all || scope == part : Compiled == part;
  }

  FLUENCE_FUNCTION Queue advance(std::uint32_t slot, [[maybe_unused]] bool is_photon) const {
    if constexpr (Compiled == Scope::photons) {
      return this->template advance_photon<Known>(slot);
    } else if constexpr (Compiled == Scope::charged) {
      return this->template advance_charged<Known, Kind, Precise>(slot);
    } else {
      return is_photon ? this->template advance_photon<Known>(slot)
                       : this->template advance_charged<Known, Kind, Precise>(slot);
    }
  }
};

template <class Client, class Type, bool Precise = false>
struct Interact : TrackActions<Client> {
  using Client::state;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(queue_of(id_of<Type>()))[index];
    if constexpr (Precise) {
      if (Client::params.medium_at({0, state.slots[slot].volume}).list == PhysicsList::precise) {
        return Client::enqueue(this->template interact_by<typename Type::Precise>(slot), slot);
      }
    }
    Client::enqueue(this->template interact_by<Type>(slot), slot);
  }
};

}  // namespace fluence::transport
