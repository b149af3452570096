#pragma once

#include "transport/offload/mover.hpp"

/// The service's kernels. They take the steps of transport/stepping/kernels.hpp, for other books.
namespace fluence::transport::offload {

/// Puts new tracks on the stack.
struct Admit : Mover {
  Span<Arrival const> arrivals;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    Arrival const arrival = arrivals[index];
    Point const& point = arrival.track.point;
    Track track;
    track.particle = {point.direction, point.energy, arrival.track.species};
    track.position = point.position + push_at(point.position) * point.direction;
    track.nav = params.navigator<SolidSet::all>().locate(track.position);
    track.primary = Owner{arrival.account, arrival.track.ancestor}.packed();
    track.id = arrival.track.key;
    if (track.nav.in_world()) return push(track, point.time, index);
    add(offload.share(arrival.account, index).escaped, track.particle.available_energy());
  }
};

/// Plans a step that cannot overfill the records or the stack, or else none.
struct Plan {
  Books* books;
  std::uint32_t slots;
  std::uint32_t record_capacity;  ///< 0 if nothing is ever recorded
  std::uint32_t fused_stride;     ///< 0 unless the step is fused

  FLUENCE_FUNCTION void operator()(std::uint32_t /*index*/) const {
    Ledger& ledger = books->ledger;
    auto const tracks = static_cast<std::uint32_t>(clamp<std::uint64_t>(ledger.alive(), 1, slots));
    // A step and the interaction after it leave two records and one secondary, at most.
    std::uint32_t const recordable =
        record_capacity > 0 ? (record_capacity - books->recorded.value) / (2 * tracks) : ~0U;
    if (recordable > 0) {
      ledger.plan_step();
    } else {
      ledger.close_step();
      ledger.starting = 0;
    }
    books->advancing = ledger.starting + ledger.size(Queue::photons) + ledger.size(Queue::charged);
    if (fused_stride > 0) {
      ledger.stride = min(fused_stride, (ledger.stack_capacity - ledger.waiting.value) / tracks);
    }
    ledger.stride = min(ledger.stride, recordable);
  }
};

/// Fills vacant slots from the stack.
struct Start : Mover {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    Ledger& ledger = *state.ledger;
    std::uint32_t const slot = state.entries(Queue::vacant)[ledger.size(Queue::vacant) + index];
    std::uint32_t const place = ledger.waiting.value + index;
    Track const track = state.stack[place].load();
    state.slots[slot].store(track);
    if (offload.keeps_time()) offload.times[slot] = offload.stack_times[place];
    enqueue(track.particle.species == Species::photon ? Queue::photons : Queue::charged, slot);
  }
};

template <Process Which>
struct Collide : Mover {
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(queue_of(Which))[index];
    enqueue(collide<Which>(slot), slot);
  }
};

/// The tracks that a launch advances. If they are `all`, it takes them through their interactions
/// too: when tracks are few, an event waits for its longest chain of steps, and this spares that
/// chain most of the launches.
enum class Scope { photons, charged, all };

/// Moves a track until it ends, waits for an interaction or has had its share of this launch. One
/// kernel serves every scope, since each takes long to compile and all the registers it may have.
template <SolidSet Known, FieldKind Kind>
struct Advance : Mover {
  Scope scope;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const photons = scope == Scope::charged ? 0 : state.ledger->size(Queue::photons);
    Queue queue = index < photons ? Queue::next_photons : Queue::next_charged;
    std::uint32_t const slot = index < photons ? state.entries(Queue::photons)[index]
                                               : state.entries(Queue::charged)[index - photons];
    for (std::uint32_t left = state.ledger->stride;;) {
      queue =
          queue == Queue::next_photons ? move_photon<Known>(slot) : move_charged<Known, Kind>(slot);
      if (scope == Scope::all && queue < Queue::photons)
        queue = collide_by(static_cast<Process>(queue), slot);
      bool const flies_on = queue == Queue::next_photons || queue == Queue::next_charged;
      if (!flies_on || --left == 0) return enqueue(queue, slot);
      exec::fetch_add(&state.ledger->repeats.value, std::uint32_t{1});
    }
  }

  FLUENCE_FUNCTION Queue collide_by(Process process, std::uint32_t slot) const {
    if (absorbs(process)) exec::fetch_add(&state.ledger->tracks, std::uint64_t{1});
    switch (process) {
      case Process::photoelectric:
        return collide<Process::photoelectric>(slot);
      case Process::compton:
        return collide<Process::compton>(slot);
      case Process::pair_production:
        return collide<Process::pair_production>(slot);
      case Process::rayleigh:
        return collide<Process::rayleigh>(slot);
      case Process::ionisation:
        return collide<Process::ionisation>(slot);
      case Process::bremsstrahlung:
        return collide<Process::bremsstrahlung>(slot);
      default:
        return collide<Process::annihilation>(slot);
    }
  }
};

/// Adds up the shares of each account.
struct Audit {
  OffloadState offload;
  Span<Account> totals;

  FLUENCE_FUNCTION void operator()(std::uint32_t account) const {
    Account total;
    for (std::uint32_t i = 0; i < Account::shares; ++i) total.add(offload.share(account, i));
    totals[account] = total;
  }
};

/// Empties a table of cells into a list.
struct GatherCells {
  CellEntry* table;
  Span<CellEntry> list;
  std::uint32_t* count;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (table[index].key.low == 0) return;
    exec::append(list, count) = table[index];
    table[index] = {};
  }
};

}  // namespace fluence::transport::offload
