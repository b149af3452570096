#include "transport/stepping/sorter.hpp"

#include <bit>

#include "transport/stepping/sort_kernels.hpp"

namespace fluence::transport {
namespace {

bool is_counted(SortKey key) {
  return key == SortKey::particle || key == SortKey::interaction || key == SortKey::energy;
}

int bits_of(QueueRange queues) { return std::bit_width(queues.count - 1); }

/// A pass of a GPU's radix sort takes 8 bits. One is enough if at most two volumes share a key.
int radix_key_bits(SortKey key, QueueRange queues, std::uint32_t volumes) {
  int const in_one_pass = 8 - bits_of(queues);
  return key == SortKey::volume && volumes <= 2U << in_one_pass ? in_one_pass : in_one_pass + 8;
}

bool is_in_stage(Action const& action, std::string const& stage) {
  if (stage == "advance") return action.name.starts_with("advance");
  if (stage == "interact") return action.tracks.count > 0 && action.tracks.first < Queue::vacant;
  return action.name == stage;
}

}  // namespace

Action place_sort(std::vector<Action> const& others, SteppingOptions const& options) {
  Action sort{.name = "sort", .period = options.sort_every};
  for (Action const& other : others) {
    if (!is_in_stage(other, options.sort_before)) continue;
    sort.before.push_back(other.name);
    sort.after.insert(sort.after.end(), other.after.begin(), other.after.end());
    sort.tracks.include(other.tracks);
  }
  return sort;
}

Sorter::Sorter(State const& state, QueueRange queues, SortKey key, bool compact,
               std::uint32_t volumes)
    : state_(state), queues_(queues), key_(key), key_bits_(radix_key_bits(key, queues, volumes)) {
  std::uint32_t const slots = state.slot_count();
  if (is_counted(key)) {
    scanner_.emplace(queues.count * counted_keys * bin_copies);
    for (auto* const array : {&bins_, &ranks_, &counted_}) {
      *array = memory_.zeros<std::uint32_t>(slots);
    }
  } else if (key == SortKey::action) {
    selector_.emplace(queues.count * slots, slots);
  } else {
    radix_.emplace(slots, key_bits_ + bits_of(queues));
  }
  if (!compact) return;
  spare_ = memory_.zeros<Slot>(slots);
  spare_columns_ = ColumnStorage(state.columns.choice(), slots);
}

std::size_t Sorter::bytes_per_slot(SortKey key, bool compact, ColumnChoice columns) {
  if (key == SortKey::none) return 0;
  std::size_t const words = is_counted(key) || key == SortKey::action ? 3 : 7;
  return words * sizeof(std::uint32_t) + (compact ? sizeof(Slot) + columns.bytes() : 0);
}

void Sorter::sort() {
  std::uint32_t const slots = state_.slot_count();
  QueuedTracks const tracks{state_, queues_};
  Span<std::uint32_t> const sorted = scanner_    ? by_counting()
                                     : selector_ ? by_selection()
                                                 : by_radix();
  exec::launch("requeue", slots, Requeue{tracks, sorted});
  if (spare_.size == 0) return;
  GatherTracks const gather{tracks, spare_, spare_columns_.view()};
  exec::launch("gather_tracks", slots, gather);
  exec::launch("compact_tracks", slots, CompactTracks{gather});
}

Span<std::uint32_t> Sorter::by_radix() {
  exec::launch("sort_keys", state_.slot_count(),
               MakeRadixKeys{{state_, queues_}, key_, key_bits_, radix_->keys(), radix_->values()});
  radix_->sort();
  return radix_->sorted_values();
}

Span<std::uint32_t> Sorter::by_counting() {
  exec::clear(scanner_->counts());
  exec::launch("count_keys", state_.slot_count(),
               CountKeys{{state_, queues_}, key_, scanner_->counts(), bins_, ranks_});
  scanner_->scan();
  exec::launch("place_counted", state_.slot_count(),
               PlaceCounted{{state_, queues_}, scanner_->offsets(), bins_, ranks_, counted_});
  return counted_;
}

Span<std::uint32_t> Sorter::by_selection() {
  exec::clear(selector_->flags());
  exec::launch("flag_slots", state_.slot_count(), FlagSlots{{state_, queues_}, selector_->flags()});
  selector_->select();
  return selector_->selected();
}

}  // namespace fluence::transport
