#pragma once

#include "exec/launch.hpp"
#include "transport/physics/grid.hpp"
#include "transport/stepping/options.hpp"
#include "transport/stepping/state.hpp"

/// The host does not know how long the queues are, so each of these runs over all the slots.
namespace fluence::transport {

/// Some queues, as a single list.
struct QueuedTracks {
  State state;
  QueueRange queues;

  struct Entry {
    std::uint32_t* slot = nullptr;  ///< null beyond the end of the list
    std::uint32_t queue = 0;        ///< counted from the first
  };

  FLUENCE_FUNCTION Entry operator[](std::uint32_t index) const {
    for (std::uint32_t i = 0; i < queues.count; ++i) {
      std::uint32_t const size = state.counters->size(queues[i]);
      if (index < size) return {&state.entries(queues[i])[index], i};
      index -= size;
    }
    return {};
  }
};

/// Keys with few values are counted, in this many bins for each queue.
inline constexpr std::uint32_t counted_keys = 32;

/// Each such bin is split, so that warps do not all add to one counter.
inline constexpr std::uint32_t bin_copies = 32;

FLUENCE_FUNCTION std::uint32_t key_of(State const& state, SortKey key, std::uint32_t slot) {
  if (key == SortKey::shuffle) return Rng({state.counters->iterations, 0, slot}).bits();
  if (key == SortKey::volume) return state.slots[slot].volume;
  if (key == SortKey::energy) {  // two to an octave, from 4 keV to 256 MeV
    return OctaveGrid<1, -8, 8>::bin(state.slots[slot].energy);
  }
  Track const track = state.slots[slot].load();
  return key == SortKey::particle ? static_cast<std::uint32_t>(track.particle.species)
                                  : static_cast<std::uint32_t>(track.cause);
}

struct MakeRadixKeys {
  QueuedTracks tracks;
  SortKey key;
  int key_bits;  ///< the queue goes above them
  Span<std::uint32_t> keys;
  Span<std::uint32_t> slots;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    auto const [slot, queue] = tracks[index];
    keys[index] = ~0U;  // the sort is stable, so what is beyond the list stays last
    if (slot == nullptr) return;
    slots[index] = *slot;
    keys[index] = queue << key_bits | (key_of(tracks.state, key, *slot) & ((1U << key_bits) - 1));
  }
};

struct CountKeys {
  QueuedTracks tracks;
  SortKey key;
  Span<std::uint32_t> counts;
  Span<std::uint32_t> bins;
  Span<std::uint32_t> ranks;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    auto const [slot, queue] = tracks[index];
    if (slot == nullptr) return;
    std::uint32_t const bin = queue * counted_keys + key_of(tracks.state, key, *slot);
    bins[index] = bin * bin_copies + index / 256 % bin_copies;
    ranks[index] = exec::take_ticket(&counts[bins[index]]);
  }
};

struct PlaceCounted {
  QueuedTracks tracks;
  Span<std::uint32_t> offsets;
  Span<std::uint32_t> bins;
  Span<std::uint32_t> ranks;
  Span<std::uint32_t> sorted;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (auto const* const slot = tracks[index].slot) {
      sorted[offsets[bins[index]] + ranks[index]] = *slot;
    }
  }
};

/// Makes a mask over the slots for each queue.
struct FlagSlots {
  QueuedTracks tracks;
  Span<std::uint8_t> flags;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    auto const [slot, queue] = tracks[index];
    if (slot != nullptr) flags[queue * tracks.state.slot_count() + *slot] = 1;
  }
};

struct Requeue {
  QueuedTracks tracks;
  Span<std::uint32_t> sorted;  ///< slot numbers, or places in the masks

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (auto* const slot = tracks[index].slot) *slot = sorted[index] % tracks.state.slot_count();
  }
};

/// Copies the tracks out in the order of their queues, which must hold all of them.
struct GatherTracks {
  QueuedTracks tracks;
  Span<Slot> spare;
  TrackColumns spare_columns;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    auto const* const slot = tracks[index].slot;
    if (slot == nullptr) return;
    spare[index] = tracks.state.slots[*slot];
    spare_columns.store(index, tracks.state.columns.load(*slot));
  }
};

/// Puts them back in the first slots, and lists the rest as vacant.
struct CompactTracks : GatherTracks {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it shares only the data
  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    State const& state = tracks.state;
    if (state.counters->advancing == 0) return;  // any tracks then wait in other queues
    if (auto* const slot = tracks[index].slot) {
      *slot = index;
      state.slots[index] = spare[index];
      state.columns.store(index, spare_columns.load(index));
    } else {
      state.entries(Queue::vacant)[state.slot_count() - 1 - index] = index;
    }
  }
};

}  // namespace fluence::transport
