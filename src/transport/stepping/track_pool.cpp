#include "transport/stepping/track_pool.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "exec/device.hpp"
#include "exec/host_thread.hpp"

namespace fluence::transport {
namespace {

/// The room for secondaries that the stack starts with, for each slot.
std::uint32_t first_stack_depth(StepBounds bounds) { return 3 + bounds.products + bounds.copies; }

std::size_t stored_queues(PoolOptions const& options) {
  return options.has_muons ? queue_count : static_cast<std::size_t>(Queue::muons);
}

}  // namespace

TrackPool::TrackPool(PoolOptions options, exec::Profile* profile)
    : options_(std::move(options)),
      profile_(profile),
      slots_(options_.stepping.track_slots),
      queues_(stored_queues(options_) * slots_.size()),
      columns_(options_.columns, slots_.size()),
      stack_columns_(options_.columns, 1),
      state_{counters_.data(), slots_.span(), {}, queues_.span(), columns_.view(), {}},
      tuner_(options_.when_busy.size()) {
  constexpr std::uint32_t sparse_steps_on_gpu = 4;
  std::optional<std::uint32_t> const steps = options_.stepping.steps_per_launch;
  QueueCounters& first = counters() = {};
  first.size(Queue::vacant) = state_.slot_count();
  first.bounds = options_.bounds;
  first.record_capacity = options_.record_capacity;
  first.steps_when_full = steps.value_or(1);
  first.steps_when_sparse = steps.value_or(exec::is_gpu() ? sparse_steps_on_gpu : 1);

  std::vector<std::uint32_t> vacant(slots_.size());
  std::iota(vacant.rbegin(), vacant.rend(), 0);
  exec::upload(state_.entries(Queue::vacant, first), vacant);
  resize_stack(first_stack_depth(options_.bounds) * slots_.size());
  if (profile != nullptr) profile->reserve_events();
}

std::size_t TrackPool::bytes_needed(PoolOptions const& options) {
  std::size_t const columns = options.columns.bytes();
  std::size_t per_slot = sizeof(Slot) + columns + stored_queues(options) * sizeof(std::uint32_t) +
                         first_stack_depth(options.bounds) * (sizeof(StoredTrack) + columns);
  for (ScheduleChoice const& choice : options.when_busy) {
    per_slot += Sorter::bytes_per_slot(choice.sort, options.stepping.compact, options.columns);
  }
  return per_slot * options.stepping.track_slots;
}

void TrackPool::set_step(std::vector<Action> const& actions) {
  Schedule& usual = schedule_for(options_.usual, actions);
  for (ScheduleChoice const& choice : options_.when_busy) {
    busy_schedules_.push_back(choice == options_.usual ? &usual : &schedule_for(choice, actions));
  }
}

void TrackPool::set_fused_step(std::vector<Action> const& actions, std::uint32_t batch_steps,
                               std::uint32_t tracks) {
  fused_schedule_ = &schedules_.emplace_back(actions, options_.usual.launch, batch_steps, profile_);
  fused_tracks_ = tracks;
}

Schedule& TrackPool::schedule_for(ScheduleChoice choice, std::vector<Action> actions) {
  if (choice.sort != SortKey::none) {
    Action sort = place_sort(actions, options_.stepping);
    Sorter& sorter = sorters_.emplace_back(state_, sort.tracks, choice.sort,
                                           options_.stepping.compact, options_.volumes);
    sort.launch = [&sorter] { sorter.sort(); };
    actions.push_back(sort);
  }
  return schedules_.emplace_back(actions, choice.launch, options_.batch_steps, profile_);
}

void TrackPool::admit_muons(PoolOptions const& options) {
  queues_.grow(stored_queues(options) * slots_.size());
  if (options.columns.time) {
    columns_.keep_times();
    stack_columns_.keep_times();
    columns_.grow(slots_.size());
  }
  state_.queues = queues_.span();
  state_.columns = columns_.view();
  counters().bounds = options.bounds;
  counters().record_capacity = options.record_capacity;
  resize_stack(stack_.size());
}

void TrackPool::upload_counters() const {
  exec::copy_bytes(counters_.data(), &counters(), sizeof(QueueCounters));
}

QueueCounters TrackPool::totals() const {
  QueueCounters closed = counters();
  closed.close_step();
  return closed;
}

void TrackPool::reserve(std::uint32_t tracks) {
  reserved_ = tracks;
  while (counters().alive() + tracks > stack_.size()) resize_stack(2 * stack_.size());
}

void TrackPool::start_batch() {
  constexpr std::uint64_t first_mixed = 48;  // until then, all the showers are young
  std::uint64_t const tracks = counters().alive() + std::exchange(reserved_, 0);
  is_timed_ =
      tracks >= max(options_.busy_tracks, fused_tracks_) && counters().iterations >= first_mixed;
  batch_start_ = std::chrono::steady_clock::now();
  if (is_timed_) return busy_schedules_[tuner_.choice()]->run();
  (tracks < fused_tracks_ ? *fused_schedule_ : schedules_.front()).run();
}

void TrackPool::finish_batch(Wait wait) {
  std::uint64_t const earlier_steps = counters().steps;
  exec::Stream().copy(&counters(), counters_.data(), 1);
  if (wait == Wait::spinning) {
    exec::synchronize();
  } else {
    exec::synchronize_asleep();
  }
  std::chrono::duration<double> const time = std::chrono::steady_clock::now() - batch_start_;
  if (counters().stack_full) return resize_stack(2 * stack_.size());
  if (is_timed_) tuner_.record(counters().steps - earlier_steps, time.count());
}

LiveTracks TrackPool::live_tracks() const {
  auto const listed = [&](Queue queue) {
    if (counters().size(queue) == 0) return Span<std::uint32_t>{};
    return state_.entries(queue, counters()).subspan(0, counters().size(queue));
  };
  return {state_.slots, listed(Queue::next_photons), listed(Queue::next_charged),
          listed(Queue::next_muons), state_.stack.subspan(0, counters().waiting.value)};
}

void TrackPool::update_timings() {
  for (Schedule& schedule : schedules_) schedule.share_graph_time();
}

void TrackPool::resize_stack(std::uint64_t capacity) {
  if (capacity > 1U << 31) {
    throw std::runtime_error("too many secondaries are waiting; run with fewer track slots");
  }
  stack_.grow(capacity);
  stack_columns_.grow(capacity);
  state_.stack = stack_.span();
  state_.stack_columns = stack_columns_.view();
  counters().stack_capacity = capacity;
  counters().stack_full = false;
  upload_counters();
  for (Schedule& schedule : schedules_) schedule.record();
}

}  // namespace fluence::transport
