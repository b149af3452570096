#include "transport/events/event_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "exec/algorithms.hpp"
#include "exec/reduce.hpp"
#include "exec/transfer.hpp"
#include "transport/source/source_view.hpp"
#include "transport/tally/event_scorer.hpp"

namespace fluence::transport {

constexpr std::uint32_t no_place = ~std::uint32_t{0};

/// Where in the table some entries lie. Threads would queue for a single counter, so there are
/// several lists of equal room, which the hash fills evenly.
struct PlaceLists {
  static constexpr std::uint32_t count = 32;

  struct alignas(128) Size {
    std::uint32_t value = 0;  ///< it goes on counting when the list is full
  };

  Span<Size> sizes;
  Span<std::uint32_t> places;

  FLUENCE_FUNCTION std::uint32_t room() const { return places.size / count; }

  FLUENCE_FUNCTION void add(std::uint32_t place) const {
    std::uint32_t const list = place % count;
    std::uint32_t const position = exec::fetch_add(&sizes[list].value, std::uint32_t{1});
    if (position < room()) places[list * room() + position] = place;
  }

  FLUENCE_FUNCTION std::uint32_t operator[](std::uint32_t index) const {
    return index % room() < sizes[index / room()].value ? places[index] : no_place;
  }
};

namespace {

constexpr std::uint32_t most_entries = 1U << 30;

struct FindEntries {
  Span<EventDeposit> entries;
  std::uint64_t first_event;
  std::uint32_t events;
  PlaceLists found;

  FLUENCE_FUNCTION void operator()(std::uint32_t place) const {
    EventDeposit const& entry = entries[place];
    if (entry.key != 0 && entry.event_after(first_event) < events) found.add(place);
  }
};

/// These two fill the input of a sorter. Its size is fixed, so the second sends the unused part of
/// the lists to the end.
struct KeyByBin {
  Span<EventDeposit> entries;
  PlaceLists found;
  Span<std::uint32_t> keys;
  Span<std::uint32_t> values;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const place = found[index];
    keys[index] = place == no_place ? 0 : entries[place].bin();
    values[index] = place;
  }
};

struct KeyByEvent {
  Span<EventDeposit> entries;
  std::uint64_t first_event;
  Span<std::uint32_t> places;
  Span<std::uint32_t> keys;
  Span<std::uint32_t> values;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const place = places[index];
    keys[index] =
        place == no_place ? EventTable::most_events : entries[place].event_after(first_event);
    values[index] = place;
  }
};

struct TakeEntries {
  Span<EventDeposit> entries;
  Span<std::uint32_t> places;
  Span<EventDeposit> taken;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    EventDeposit& entry = entries[places[index]];
    taken[index] = entry;
    entry = {};
  }
};

struct CopyEntries {
  Span<EventDeposit> entries;
  Span<EventDeposit> copies;
  std::uint32_t* count;

  FLUENCE_FUNCTION void operator()(std::uint32_t place) const {
    if (entries[place].key != 0) copies[exec::take_ticket(count)] = entries[place];
  }
};

struct InsertEntries {
  EventHashTable* table;
  Span<EventDeposit> deposits;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (deposits[index].key != 0) insert_deposit(*table, deposits[index]);
  }
};

/// The reduction finds a maximum, so this counts down from the limit.
struct LowestPrimary {
  LiveTracks tracks;

  FLUENCE_FUNCTION void operator()(std::uint32_t index, double* values) const {
    values[0] = max(values[0], static_cast<double>(primary_limit - tracks[index].load().primary));
  }
};

}  // namespace

EventTableSizes EventTableSizes::choose(SteppingOptions const& options, std::size_t tallies,
                                        double bins, double events) {
  bool const is_gpu = exec::is_gpu();
  // A step and its interaction meet about two bins of a tally, and most meet none that is new to
  // their event.
  double const steps = 1.0 * options.track_slots * max<std::uint32_t>(options.sort_every, 8) *
                       options.steps_per_launch.value_or(1);
  double const wanted = 2 * min(steps * tallies, bins * events);
  std::uint32_t const reserve = std::bit_ceil(static_cast<std::uint32_t>(
      clamp<double>(wanted, is_gpu ? 1 << 21 : 1 << 15, is_gpu ? 1 << 27 : 1 << 22)));
  // A GPU's table grows when it must. A CPU's stays as it begins, unless events are very large.
  return {reserve, is_gpu ? 2 * reserve : 8 * reserve, min<std::uint32_t>(reserve / 2, 1 << 22)};
}

/// What `take` works in. Two stable sorts bring the entries into order.
struct EventTable::Staging {
  Staging(std::uint32_t room_in_list, std::uint32_t bins)
      : size(room_in_list * PlaceLists::count),
        by_bin(size, static_cast<int>(std::bit_width(bins))) {}

  PlaceLists lists() const { return {list_sizes.span(), places.span()}; }

  std::uint32_t size;
  exec::Array<PlaceLists::Size> list_sizes{PlaceLists::count};
  exec::Array<std::uint32_t> places{size};
  exec::PairSorter by_bin;
  exec::PairSorter by_event{size, static_cast<int>(std::bit_width(most_events))};
  exec::Array<EventDeposit> taken{size};
  exec::PinnedBuffer on_host{size * sizeof(EventDeposit)};
};

EventTable::EventTable(std::vector<std::uint32_t> const& first_bins, EventTableSizes sizes)
    : reserve_(sizes.reserve),
      bins_(first_bins.back()),
      first_bins_(first_bins),
      entries_(sizes.capacity),
      staging_(std::make_unique<Staging>(sizes.drain / PlaceLists::count * 3 / 2 + 1, bins_)) {
  if (bins_ >> EventDeposit::bin_bits != 0) throw std::logic_error("a key cannot hold every bin");
  table_.entries = entries_.span();
  upload_table();
}

EventTable::~EventTable() = default;

EventBins EventTable::view() const {
  return {device_table_.data(), {first_bins_.data(), first_bins_.span().size}};
}

void EventTable::make_room(std::uint64_t entries) {
  std::uint32_t const before = table_.used;
  exec::copy_bytes(&table_, device_table_.data(), sizeof table_);
  if (table_.overflows > 0) throw std::runtime_error(EventDeposit::overflow_message);
  if (table_.dropped > 0) {
    throw std::runtime_error(
        "one batch of steps filled the table of the events' deposits; use a coarser mesh, or lower "
        "stepping.steps_per_launch");
  }
  reserve_ = max<std::uint64_t>(reserve_, std::uint64_t{2} * (table_.used - before));
  reserve(max(reserve_, 2 * entries));
}

/// Probing is slow in a table that is over half full.
void EventTable::reserve(std::uint64_t vacant) {
  std::uint64_t const needed = table_.used + max<std::uint64_t>(vacant, table_.used);
  if (needed <= entries_.size()) return;
  if (needed > most_entries) {
    throw std::runtime_error(
        "the events in flight have deposits in too many cells or voxels; use a coarser mesh, or "
        "lower stepping.track_slots");
  }
  exec::Array<EventDeposit> const old =
      std::exchange(entries_, exec::Array<EventDeposit>(std::bit_ceil(needed)));
  table_.entries = entries_.span();
  table_.used = 0;
  upload_table();
  exec::launch("rehash_events", old.span().size, InsertEntries{device_table_.data(), old.span()});
  exec::copy_bytes(&table_, device_table_.data(), sizeof table_);
}

std::uint64_t EventTable::lowest_primary(LiveTracks const& tracks) const {
  double const below =
      exec::largest<1>("lowest_primary", tracks.size(), LowestPrimary{tracks}, scratch_.span())[0];
  return primary_limit - static_cast<std::uint64_t>(below);
}

void EventTable::search() {
  PlaceLists const lists = staging_->lists();
  exec::clear(lists.sizes);
  exec::launch("find_event_entries", table_.used > 0 ? table_.entries.size : 0,
               FindEntries{table_.entries, first_found_, events_found_, lists});
  found_.clear();
  for (PlaceLists::Size const& size : exec::download(lists.sizes)) found_.push_back(size.value);
}

std::uint64_t EventTable::find(std::uint64_t first, std::uint32_t count) {
  assert(count <= most_events);
  first_found_ = first;
  events_found_ = count;
  search();
  return std::uint64_t{PlaceLists::count} * *std::max_element(found_.begin(), found_.end());
}

std::span<EventDeposit const> EventTable::take() {
  std::uint32_t const count = std::accumulate(found_.begin(), found_.end(), 0U);
  if (count == 0) return {};
  std::uint32_t const longest = *std::max_element(found_.begin(), found_.end());
  if (longest > staging_->lists().room()) {
    staging_.reset();
    staging_ = std::make_unique<Staging>(longest + longest / 4, bins_);
    search();
  }

  Staging& staging = *staging_;
  Span<EventDeposit> const entries = table_.entries;
  exec::launch("key_by_bin", staging.size,
               KeyByBin{entries, staging.lists(), staging.by_bin.keys(), staging.by_bin.values()});
  staging.by_bin.sort();
  exec::launch("key_by_event", staging.size,
               KeyByEvent{entries, first_found_, staging.by_bin.sorted_values(),
                          staging.by_event.keys(), staging.by_event.values()});
  staging.by_event.sort();
  exec::launch("take_event_entries", count,
               TakeEntries{entries, staging.by_event.sorted_values(), staging.taken.span()});
  exec::copy_bytes(staging.on_host.data(), staging.taken.data(), count * sizeof(EventDeposit));
  table_.used -= count;
  upload_table();
  return {staging.on_host.data<EventDeposit>(), count};
}

std::vector<EventDeposit> EventTable::copy_entries() const {
  exec::Array<EventDeposit> const copies(table_.used);
  exec::Array<std::uint32_t> const count(1);
  exec::launch("copy_event_entries", table_.entries.size,
               CopyEntries{table_.entries, copies.span(), count.data()});
  return copies.download();
}

void EventTable::insert(std::vector<EventDeposit> const& deposits) {
  reserve(reserve_ + deposits.size());
  exec::Array<EventDeposit> const uploaded(deposits);
  exec::launch("insert_event_entries", uploaded.span().size,
               InsertEntries{device_table_.data(), uploaded.span()});
  exec::copy_bytes(&table_, device_table_.data(), sizeof table_);
}

}  // namespace fluence::transport
