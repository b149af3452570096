#include "transport/events/event_collector.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "exec/device.hpp"
#include "transport/stepping/stepper.hpp"

namespace fluence::transport {
namespace {

/// About the most entries that the root takes from all ranks at once.
constexpr double most_drained_entries = 1 << 25;
constexpr double most_drained_crossings = 1 << 22;

/// Calls `pass` with pieces that are small enough for MPI.
template <class T, class Pass>
void in_messages(std::span<T> values, Pass pass) {
  constexpr std::size_t most = (1 << 28) / sizeof(T);
  for (std::size_t i = 0; i < values.size(); i += most) {
    pass(values.subspan(i, min(most, values.size() - i)));
  }
}

/// This rank's block of a checkpoint's list.
template <class T>
std::vector<T> read_share(io::CheckpointReader const& checkpoint, std::string const& name,
                          parallel::Ranks ranks) {
  std::uint64_t const total = checkpoint.size(name);
  std::uint64_t const first = ranks.block_start(total, ranks.rank());
  std::vector<T> values(ranks.block_start(total, ranks.rank() + 1) - first);
  checkpoint.read_piece(name, first, std::span(values));
  return values;
}

std::vector<std::uint32_t> first_bins_of(std::vector<std::uint32_t> const& bins) {
  std::vector<std::uint32_t> first_bins{0};
  std::partial_sum(bins.begin(), bins.end(), std::back_inserter(first_bins));
  return first_bins;
}

/// One long track keeps all later events in the table, and a GPU starts thousands meanwhile. So
/// there the table may grow to an eighth of the memory, or 8 GB, before new events are held back.
std::uint64_t entries_when_full(EventTableSizes sizes, int local_ranks) {
  std::uint64_t capacity = sizes.capacity;
  if (exec::is_gpu()) {
    std::uint64_t const affordable = exec::memory_share(local_ranks) / 8 / sizeof(EventDeposit);
    capacity = max(capacity, min<std::uint64_t>(std::bit_floor(affordable), 1 << 29));
  }
  return capacity / 4;  // it grows at a half, and the events that have begun still add to it
}

}  // namespace

EventCollector::EventCollector(parallel::World const& world, std::vector<std::uint32_t> const& bins,
                               PhaseSpaceLists const& phase_spaces, SourceView const& source,
                               EventRange events, EventTableSizes sizes,
                               std::unique_ptr<EventWriter> writer,
                               std::filesystem::path const& results)
    : world_(world),
      source_(source),
      end_event_(events.first + events.count),
      next_event_(events.first),
      drain_entries_(sizes.drain),
      full_entries_(entries_when_full(sizes, world.local_size())),
      table_(first_bins_of(bins), sizes),
      crossings_(phase_spaces.capacity),
      writer_(std::move(writer)),
      received_(world.is_root() ? world.size() : 0) {
  if (world.is_root()) crossing_writer_.emplace(phase_spaces, results);
}

EventBins EventCollector::bins() const {
  EventBins bins = table_.view();
  bins.crossings = crossings_.view();
  return bins;
}

void EventCollector::make_room() {
  table_.make_room();
  crossings_.download();
}

std::uint64_t EventCollector::first_unfinished(Stepper const& stepper,
                                               PrimaryQueue const& unassigned) const {
  if (stepper.has_restored_tracks()) return next_event_;
  std::uint64_t lowest = table_.lowest_primary(stepper.live_tracks());
  PrimaryQueue const unstarted = stepper.unstarted();
  for (PrimaryQueue const* const queue : {&unstarted, &unassigned}) {
    for (PrimaryRange const& range : queue->ranges()) lowest = min(lowest, range.first);
  }
  for (PrimaryRange const& range : unstarted.ranges()) {
    if (source_.event_of(range.end - 1) - next_event_ < EventDeposit::event_limit) continue;
    throw std::runtime_error("too many events are in flight; lower stepping.track_slots");
  }
  return lowest == primary_limit ? end_event_ : source_.event_of(lowest);
}

EventStatus EventCollector::status(Stepper const& stepper, PrimaryQueue const& unassigned) {
  constexpr std::uint64_t batches_between_looks = 4;  // an older answer is only lower
  bool const is_due = ++statuses_ >= batches_between_looks || !stepper.has_work();
  if (is_due && !stepper.has_waiting_light()) {
    statuses_ = 0;
    known_unfinished_ = first_unfinished(stepper, unassigned);
  }
  bool const is_writing =
      writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  if (!is_writing) wait_for_writer();  // so that its failure ends the run at once
  // However large events are, each rank may be a few ahead of the slowest.
  constexpr double events_ahead = 16;
  double const per_event = 1.0 * taken_entries_ * world_.size() / max<double>(taken_events_, 1);
  bool const is_full = table_.used() > max<double>(full_entries_, events_ahead * per_event) ||
                       crossings_.held().size() > crossings_.most_held();
  return {known_unfinished_, is_full, is_writing};
}

void EventCollector::collect(std::vector<EventStatus> const& ranks) {
  std::uint64_t const end =
      std::ranges::min(ranks, {}, &EventStatus::first_unfinished).first_unfinished;
  if (end <= next_event_) return;
  // Events that deposit nothing fill no table, but must not be left to pile up either.
  bool const is_urgent = std::ranges::any_of(ranks, &EventStatus::is_full) ||
                         end - next_event_ > EventDeposit::event_limit / 64;
  if (is_urgent || (end - next_event_ >= drain_events_ && !ranks[0].is_writing)) drain_towards(end);
}

void EventCollector::flush(Stepper const& stepper, PrimaryQueue const& unassigned) {
  std::uint64_t const end =
      std::ranges::min(parallel::Ranks(world_).gather(first_unfinished(stepper, unassigned)));
  while (next_event_ < end) drain_towards(end);
  wait_for_writer();
  if (writer_) writer_->wait();
}

/// How large a drain of the next `events` would be, where 1 is best. It is alike on all ranks.
double EventCollector::measure_drain(std::uint32_t events) {
  double const entries = table_.find(next_event_, events);
  double size = max(max<double>(entries, 1.0 * events / world_.size()) / drain_entries_,
                    entries * world_.size() / most_drained_entries);
  double const crossings = crossings_.count_before(next_event_ + events);
  size = max(size,
             crossings * max(4.0 / crossings_.most_held(), world_.size() / most_drained_crossings));
  world_.largest({&size, 1});
  return size;
}

void EventCollector::drain_towards(std::uint64_t end) {
  constexpr double largest_size = 1.5;  // for which the table has room to sort
  std::uint32_t events = min<std::uint64_t>(drain_events_, end - next_event_);
  double size = measure_drain(events);
  while (size > largest_size && events > 1) {
    events = static_cast<std::uint32_t>(max(events / size, 1.0));
    size = measure_drain(events);
  }
  drain_events_ = static_cast<std::uint32_t>(
      clamp<double>(events / size, 1, min<double>(8.0 * drain_events_, EventTable::most_events)));

  wait_for_writer();  // which reads what was last taken
  std::span<EventDeposit const> const taken = table_.take();
  send_to_writer({next_event_, events}, taken);
  taken_entries_ += taken.size();
  taken_events_ += events;
  next_event_ += events;
}

/// On the root, all ranks' crossings of the events before `end`.
std::vector<CrossingRecord> EventCollector::gather_crossings(std::uint64_t end) {
  std::vector<CrossingRecord> all = crossings_.take_before(end);
  std::vector<std::uint64_t> const counts = parallel::Ranks(world_).gather(all.size());
  if (!world_.is_root()) {
    in_messages(std::span(all), [](auto part) { parallel::Ranks::send(0, as_bytes(part)); });
    return {};
  }
  for (int rank = 1; rank < world_.size(); ++rank) {
    all.resize(all.size() + counts[rank]);
    in_messages(std::span(all).last(counts[rank]),
                [&](auto part) { parallel::Ranks::receive(rank, as_writable_bytes(part)); });
  }
  return all;
}

void EventCollector::send_to_writer(EventRange events, std::span<EventDeposit const> own) {
  std::vector<CrossingRecord> crossings = gather_crossings(events.first + events.count);
  std::vector<std::uint64_t> const counts = parallel::Ranks(world_).gather(own.size());
  if (!world_.is_root()) {
    return in_messages(own, [](auto part) { parallel::Ranks::send(0, as_bytes(part)); });
  }
  std::vector<std::span<EventDeposit const>> ranks{own};
  for (int rank = 1; rank < world_.size(); ++rank) {
    received_[rank].resize(counts[rank]);
    in_messages(std::span(received_[rank]),
                [&](auto part) { parallel::Ranks::receive(rank, as_writable_bytes(part)); });
    ranks.emplace_back(received_[rank]);
  }
  // If the system gives no more threads, `wait_for_writer` does the work.
  writing_ = std::async(std::launch::async | std::launch::deferred,
                        [this, events, ranks, crossings = std::move(crossings)]() mutable {
                          writer_->add(events, ranks);
                          crossing_writer_->add(events, std::move(crossings));
                        });
}

void EventCollector::wait_for_writer() {
  if (writing_.valid()) writing_.get();
}

void EventCollector::save(io::CheckpointWriter& checkpoint) {
  checkpoint.write_value("events/next", next_event_);
  checkpoint.write_by_rank("events/deposits", table_.copy_entries());
  checkpoint.write_by_rank("events/crossings", crossings_.held());
  if (!writer_) return;
  writer_->lists().save(checkpoint);
  crossing_writer_->lists().save(checkpoint);
}

void EventCollector::restore(io::CheckpointReader const& checkpoint) {
  next_event_ = checkpoint.read_value<std::uint64_t>("events/next");
  table_.insert(read_share<EventDeposit>(checkpoint, "events/deposits", world_));
  crossings_.held() = read_share<CrossingRecord>(checkpoint, "events/crossings", world_);
  if (!writer_) return;
  writer_->lists().restore(checkpoint);
  crossing_writer_->lists().restore(checkpoint);
}

void EventCollector::extend(io::ResultReader const* result, std::uint64_t events) {
  next_event_ = events;
  if (!writer_) return;
  writer_->lists().extend(*result, events);
  crossing_writer_->lists().extend(*result, events);
}

void EventCollector::write(io::ResultFile& file) const {
  writer_->lists().write(file);
  crossing_writer_->lists().write(file);
}

void EventCollector::remove_files(bool also_inherited) {
  writer_->lists().remove_files(also_inherited);
  crossing_writer_->lists().remove_files(also_inherited);
}

}  // namespace fluence::transport
