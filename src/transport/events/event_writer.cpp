#include "transport/events/event_writer.hpp"

#include <algorithm>
#include <queue>
#include <stdexcept>

#include "core/threads.hpp"

namespace fluence::transport {
namespace {

/// Each tally has three columns, in this order.
enum ListColumn : std::size_t { offsets_column, index_column, energy_column, list_columns };

std::vector<io::Column> columns_of(std::vector<ListedTally> const& tallies) {
  std::vector<io::Column> columns;
  for (ListedTally const& tally : tallies) {
    columns.push_back({tally.group + "offsets", io::Element::of<std::int64_t>(), "1"});
    columns.push_back({tally.group + "index", io::Element::of<std::int32_t>(), "1"});
    columns.push_back({tally.group + tally.quantity, io::Element::of<double>(), tally.units});
  }
  return columns;
}

/// Gives the deposits of one event after another, from the sorted lists of all ranks. Most events
/// are on one rank, but their primaries may be shared out, and so are the tracks of a checkpoint.
class RankMerger {
 public:
  using Deposits = std::span<EventDeposit const>;

  RankMerger(std::uint64_t first_event, std::vector<Deposits> ranks)
      : first_event_(first_event), ranks_(std::move(ranks)) {
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) enqueue(rank);
  }

  /// `event` counts from the first. The deposits are sorted by bin, which may repeat.
  Deposits deposits_of(std::uint64_t event) {
    if (!is_next(event)) return {};
    Deposits const first = pop();
    if (!is_next(event)) return first;
    shared_.assign(first.begin(), first.end());
    while (is_next(event)) std::ranges::copy(pop(), std::back_inserter(shared_));
    std::ranges::sort(shared_, {}, &EventDeposit::bin);
    return shared_;
  }

 private:
  using Head = std::pair<std::uint64_t, std::size_t>;  ///< a rank's next event, and the rank

  bool is_next(std::uint64_t event) const { return !heads_.empty() && heads_.top().first == event; }

  void enqueue(std::size_t rank) {
    if (!ranks_[rank].empty()) heads_.emplace(ranks_[rank][0].event_after(first_event_), rank);
  }

  Deposits pop() {
    auto const [event, rank] = heads_.top();
    heads_.pop();
    Deposits const all = ranks_[rank];
    std::size_t size = 1;
    while (size < all.size() && all[size].event_after(first_event_) == event) ++size;
    ranks_[rank] = all.subspan(size);
    enqueue(rank);
    return all.first(size);
  }

  std::uint64_t first_event_;
  std::vector<Deposits> ranks_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
  std::vector<EventDeposit> shared_;
};

/// Each rank's deposits of some `events`, which are not before `first`.
std::vector<std::span<EventDeposit const>> deposits_in(
    EventRange events, std::uint64_t first, std::vector<std::span<EventDeposit const>> ranks) {
  for (std::span<EventDeposit const>& all : ranks) {
    auto const start_of = [&](std::uint64_t event) {
      return std::partition_point(all.begin(), all.end(), [&](EventDeposit const& deposit) {
        return deposit.event_after(first) < event - first;
      });
    };
    all = {start_of(events.first), start_of(events.first + events.count)};
  }
  return ranks;
}

/// Adds up the deposits in the bin of that at `next`, and moves `next` past them.
EventDeposit take_total(std::span<EventDeposit const> deposits, std::size_t& next) {
  EventDeposit total = deposits[next];
  for (++next; next < deposits.size() && deposits[next].key == total.key; ++next) {
    total.energy += deposits[next].energy;
    if (total.energy < deposits[next].energy)
      throw std::runtime_error(EventDeposit::overflow_message);
  }
  return total;
}

}  // namespace

EventWriter::EventWriter(std::vector<ListedTally> const& tallies, PulseHeights pulse_heights,
                         std::filesystem::path const& results)
    : pulse_heights_(std::move(pulse_heights)),
      lists_(columns_of(tallies), list_columns, results, "events/") {
  for (ListedTally const& tally : tallies) first_bins_.push_back(first_bins_.back() + tally.bins);
  constexpr std::size_t most_threads = 8;
  parts_.resize(most_threads, {std::vector<Rows>(tallies.size()), {}});
}

void EventWriter::add(EventRange events, std::vector<std::span<EventDeposit const>> const& ranks) {
  constexpr std::size_t worth_a_thread = 1 << 12;
  std::size_t deposits = 0;
  for (auto const& rank : ranks) deposits += rank.size();
  std::size_t const count = clamp<std::size_t>(deposits / worth_a_thread, 1, parts_.size());
  on_host_threads(count, [&](std::size_t i) {
    std::uint64_t const before = events.count * i / count;
    EventRange const own{events.first + before, events.count * (i + 1) / count - before};
    RankMerger merger(own.first, deposits_in(own, events.first, ranks));
    for (std::uint64_t event = 0; event < own.count; ++event) {
      add_event(merger.deposits_of(event), parts_[i]);
    }
  });

  wait();
  for (Part& part : parts_) {
    for (EventDeposit const& total : part.pulses) {
      pulse_heights_.add(events.first + total.event_after(events.first),
                         total.bin() - first_bins_.back(), total.in_mev());
    }
    part.pulses.clear();
    append(part);
  }
  pulse_heights_.count();
  spooling_ = std::async(std::launch::async | std::launch::deferred,
                         [this] { lists_.spool_full_chunks(); });
}

void EventWriter::add_event(std::span<EventDeposit const> deposits, Part& part) const {
  std::size_t next = 0;
  for (std::size_t i = 0; i < part.tallies.size(); ++i) {
    Rows& rows = part.tallies[i];
    while (next < deposits.size() && deposits[next].bin() < first_bins_[i + 1]) {
      EventDeposit const total = take_total(deposits, next);
      rows.index.push_back(static_cast<std::int32_t>(total.bin() - first_bins_[i]));
      rows.energies.push_back(total.in_mev());
    }
    rows.offsets.push_back(static_cast<std::int64_t>(rows.index.size()));
  }
  while (next < deposits.size()) part.pulses.push_back(take_total(deposits, next));
}

/// Moves its rows to the ends of the lists.
void EventWriter::append(Part& part) {
  for (std::size_t i = 0; i < part.tallies.size(); ++i) {
    Rows& rows = part.tallies[i];
    std::int64_t const earlier = lists_.buffers().columns()[i * list_columns + index_column].rows;
    for (std::int64_t& offset : rows.offsets) offset += earlier;
    auto const move_to = [&](ListColumn column, auto& values) {
      lists_.buffers().append(i * list_columns + column, values);
      values.clear();
    };
    move_to(offsets_column, rows.offsets);
    move_to(index_column, rows.index);
    move_to(energy_column, rows.energies);
  }
}

void EventWriter::wait() {
  if (spooling_.valid()) spooling_.get();
}

}  // namespace fluence::transport
