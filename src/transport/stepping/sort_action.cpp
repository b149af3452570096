#include <memory>

#include "exec/algorithms.hpp"
#include "exec/launch.hpp"
#include "transport/stepping/actions.hpp"

namespace fluence::transport {

/// The photon queue and then the charged one, as a single list.
struct AdvancingTracks {
  State state;

  FLUENCE_FUNCTION std::uint32_t photons() const { return state.ledger->size(Queue::photons); }
  FLUENCE_FUNCTION std::uint32_t size() const {
    return photons() + state.ledger->size(Queue::charged);
  }

  FLUENCE_FUNCTION std::uint32_t& operator[](std::uint32_t index) const {
    return index < photons() ? state.entries(Queue::photons)[index]
                             : state.entries(Queue::charged)[index - photons()];
  }
};

/// The host does not know how long the list is, so the rest of the array gets the last key.
struct MakeSortKeys {
  AdvancingTracks tracks;
  SortKey key;
  Span<std::uint32_t> keys;
  Span<std::uint32_t> slots;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (index >= tracks.size()) {
      keys[index] = ~0U;
      return;
    }
    slots[index] = tracks[index];
    keys[index] = (index < tracks.photons() ? 0 : 1U << 30) | key_of(tracks[index]) % (1U << 30);
  }

  FLUENCE_FUNCTION std::uint32_t key_of(std::uint32_t slot) const {
    if (key == SortKey::action) return slot;
    if (key == SortKey::shuffle) return Rng({tracks.state.ledger->iterations, 0, slot}).bits();
    Track const track = tracks.state.slots.load(slot);
    return key == SortKey::volume ? track.site.volume
                                  : static_cast<std::uint32_t>(track.particle.species);
  }
};

struct RequeueSorted {
  AdvancingTracks tracks;
  Span<std::uint32_t> slots;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (index < tracks.size()) tracks[index] = slots[index];
  }
};

Action sort_action(State const& state, SortKey key) {
  auto const sorter = std::make_shared<exec::PairSorter>(state.slot_count());
  return {"sort", {"start_tracks"}, {"advance_photons", "advance_charged"}, [&state, key, sorter] {
            exec::launch("sort_keys", state.slot_count(),
                         MakeSortKeys{{state}, key, sorter->keys(), sorter->values()});
            sorter->sort();
            exec::launch("requeue", state.slot_count(),
                         RequeueSorted{{state}, sorter->sorted_values()});
          }};
}

}  // namespace fluence::transport
