#include "transport/stepping/in_flight.hpp"

#include <algorithm>

#include "exec/launch.hpp"

namespace fluence::transport {
namespace {

/// Tracks cross the bus this many at a time, so that they need little more of the device's memory.
constexpr std::uint32_t most_staged = 1 << 16;

struct StageTracks {
  Span<Slot> slots;
  Span<std::uint32_t> numbers;
  Span<Slot> staged;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    staged[index] = slots[numbers[index]];
  }
};

struct ResumeTracks {
  State state;
  Span<std::uint32_t> numbers;
  Span<Slot> staged;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    state.slots[numbers[index]] = staged[index];
    bool const is_photon = staged[index].load().particle.species == Species::photon;
    Queue const queue = is_photon ? Queue::next_photons : Queue::next_charged;
    state.entries(queue)[exec::fetch_add(&state.ledger->size(queue), std::uint32_t{1})] =
        numbers[index];
  }
};

/// Where a queue lies on the device, by the host's copy of the ledger.
Span<std::uint32_t> entries_of(State state, Ledger& books, Queue queue) {
  state.ledger = &books;
  return state.entries(queue);
}

}  // namespace

std::vector<Slot> copy_tracks(State const& state, Ledger& books) {
  std::vector<Slot> tracks;
  tracks.reserve(books.alive());
  for (StoredTrack const& track : exec::download(state.stack.subspan(0, books.waiting.value))) {
    tracks.push_back({track, {}});
  }
  exec::Array<Slot> const staged(min<std::uint64_t>(books.alive(), most_staged));
  for (Queue const queue : {Queue::next_photons, Queue::next_charged}) {
    for (std::uint32_t first = 0; first < books.size(queue); first += most_staged) {
      std::uint32_t const count = min(books.size(queue) - first, most_staged);
      Span<std::uint32_t> const numbers = entries_of(state, books, queue).subspan(first, count);
      exec::launch("stage_tracks", count, StageTracks{state.slots, numbers, staged.span()});
      tracks.resize(tracks.size() + count);
      exec::copy_bytes(&tracks[tracks.size() - count], staged.data(), count * sizeof(Slot));
    }
  }
  return tracks;
}

Backlog::Backlog(std::vector<Slot> tracks, std::uint32_t slots)
    : tracks_(std::move(tracks)),
      staged_(min<std::size_t>(tracks_.size(), min(slots, most_staged))) {}

std::uint64_t Backlog::count_primaries() const {
  std::vector<std::uint64_t> primaries;
  primaries.reserve(tracks_.size());
  for (Slot const& track : tracks_) primaries.push_back(track.load().primary);
  std::sort(primaries.begin(), primaries.end());
  return std::unique(primaries.begin(), primaries.end()) - primaries.begin();
}

void Backlog::fill_slots(State const& state, Ledger& books) {
  std::uint32_t& vacant = books.size(Queue::vacant);
  std::uint32_t left = min<std::size_t>(vacant - min(vacant, books.waiting.value), tracks_.size());
  if (left == 0) return;
  vacant -= left;
  exec::copy_bytes(state.ledger, &books, sizeof books);
  while (left > 0) {
    std::uint32_t const count = min<std::size_t>(left, staged_.size());
    left -= count;
    exec::copy_bytes(staged_.data(), &tracks_[tracks_.size() - count], count * sizeof(Slot));
    tracks_.resize(tracks_.size() - count);
    Span<std::uint32_t> const numbers =
        entries_of(state, books, Queue::vacant).subspan(vacant + left, count);
    exec::launch("resume_tracks", count, ResumeTracks{state, numbers, staged_.span()});
  }
  if (tracks_.empty()) tracks_.shrink_to_fit();
}

}  // namespace fluence::transport
