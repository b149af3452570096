#include "transport/stepping/saved_tracks.hpp"

#include <algorithm>

#include "exec/launch.hpp"

namespace fluence::transport {
namespace {

/// Tracks cross the bus this many at a time, so that they need little more of the device's memory.
constexpr std::uint32_t most_staged = 1 << 16;

struct StageTracks {
  State state;
  LiveTracks tracks;
  std::uint32_t first;
  Span<Slot> staged;
  Span<TrackExtras> extras;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const place = first + index;
    if (place < tracks.stack.size) {
      staged[index] = {tracks.stack[place], {}};
      if (extras.size > 0) extras[index] = state.stack_columns.load(place);
    } else {
      std::uint32_t const slot = tracks.slot_of(place);
      staged[index] = state.slots[slot];
      if (extras.size > 0) extras[index] = state.columns.load(slot);
    }
  }
};

struct ResumeTracks {
  State state;
  Span<std::uint32_t> vacant;
  Span<Slot> staged;
  Span<TrackExtras> extras;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = vacant[index];
    state.slots[slot] = staged[index];
    if (extras.size > 0) state.columns.store(slot, extras[index]);
    Queue const queue = next_queue(staged[index].load().particle.species);
    state.entries(queue)[exec::fetch_add(&state.counters->size(queue), std::uint32_t{1})] = slot;
  }
};

/// Moves the last `count` values to the device, if there are any.
template <class T>
void stage_last(std::vector<T>& values, std::uint32_t count, exec::Array<T> const& staged) {
  if (values.empty()) return;
  exec::copy_bytes(staged.data(), &values[values.size() - count], count * sizeof(T));
  values.resize(values.size() - count);
  if (values.empty()) values.shrink_to_fit();
}

}  // namespace

void SavedTracks::append(SavedTracks const& more) {
  slots.insert(slots.end(), more.slots.begin(), more.slots.end());
  extras.insert(extras.end(), more.extras.begin(), more.extras.end());
}

SavedTracks copy_tracks(TrackPool const& pool) {
  LiveTracks const live = pool.live_tracks();
  bool const has_columns = pool.state().columns.choice().any();
  SavedTracks tracks{std::vector<Slot>(live.size()),
                     std::vector<TrackExtras>(has_columns ? live.size() : 0)};
  exec::Array<Slot> const staged(min(live.size(), most_staged));
  exec::Array<TrackExtras> const extras(has_columns ? staged.size() : 0);
  for (std::uint32_t first = 0; first < live.size(); first += most_staged) {
    std::uint32_t const count = min(live.size() - first, most_staged);
    exec::launch("stage_tracks", count,
                 StageTracks{pool.state(), live, first, staged.span(), extras.span()});
    exec::copy_bytes(&tracks.slots[first], staged.data(), count * sizeof(Slot));
    if (!has_columns) continue;
    exec::copy_bytes(&tracks.extras[first], extras.data(), count * sizeof(TrackExtras));
  }
  return tracks;
}

RestoredTracks::RestoredTracks(SavedTracks tracks, std::uint32_t slots)
    : tracks_(std::move(tracks)),
      staged_(min<std::size_t>(tracks_.slots.size(), min(slots, most_staged))),
      staged_extras_(tracks_.extras.empty() ? 0 : staged_.size()) {}

std::uint64_t RestoredTracks::count_primaries() const {
  std::vector<std::uint64_t> primaries;
  primaries.reserve(tracks_.slots.size());
  for (Slot const& track : tracks_.slots) primaries.push_back(track.load().primary);
  std::sort(primaries.begin(), primaries.end());
  return std::unique(primaries.begin(), primaries.end()) - primaries.begin();
}

void RestoredTracks::fill_slots(TrackPool& pool) {
  QueueCounters& counters = pool.counters();
  std::uint32_t& vacant = counters.size(Queue::vacant);
  std::uint32_t left =
      min<std::size_t>(vacant - min(vacant, counters.waiting.value), tracks_.slots.size());
  if (left == 0) return;
  vacant -= left;
  pool.upload_counters();
  while (left > 0) {
    std::uint32_t const count = min<std::size_t>(left, staged_.size());
    left -= count;
    stage_last(tracks_.slots, count, staged_);
    stage_last(tracks_.extras, count, staged_extras_);
    Span<std::uint32_t> const slots =
        pool.state().entries(Queue::vacant, counters).subspan(vacant + left, count);
    exec::launch("resume_tracks", count,
                 ResumeTracks{pool.state(), slots, staged_.span(), staged_extras_.span()});
  }
}

}  // namespace fluence::transport
