#include "transport/stepping/stepper.hpp"

#include <bit>
#include <numeric>
#include <stdexcept>

#include "exec/device.hpp"

namespace fluence::transport {
namespace {

/// The stack starts with room for this many secondaries for each slot.
constexpr std::uint32_t first_stack_depth = 4;

/// Of steps in one launch, when tracks are few.
constexpr std::uint32_t usual_stride = 4;

/// Room for the tracks that fail between two looks by the host. Any more are only counted.
constexpr std::size_t failure_capacity = 1 << 14;

/// The host looks at the books this seldom, so that the device rarely waits for it.
std::uint32_t steps_in_batch(SteppingOptions const& options) {
  constexpr std::uint32_t fewest = 8;
  return (fewest + options.sort_every - 1) / options.sort_every * options.sort_every;
}

/// The first is for when there are few tracks. Graphs gain nothing on a CPU, and hide the actions
/// from a profiler.
std::vector<Tactic> list_tactics(SteppingOptions const& options, bool profiling) {
  bool const graphs = exec::is_gpu() && !profiling;
  LaunchMode const launch =
      options.launch.value_or(graphs ? LaunchMode::graph : LaunchMode::streamed);
  std::vector<Tactic> tactics{{options.sort.value_or(SortKey::none), launch}};
  if (!options.launch && graphs) tactics.push_back({tactics[0].sort, LaunchMode::streamed});
  // No other key has been seen to pay for itself.
  if (!options.sort) tactics.push_back({SortKey::volume, launch});
  return tactics;
}

}  // namespace

Stepper::Stepper(Params const& params, SteppingOptions const& options, bool rayleigh,
                 exec::Profile& profile, EventBins event_bins)
    : profile_(profile),
      params_(params),
      batch_steps_(steps_in_batch(options)),
      ledger_(1),
      slots_(options.track_slots),
      queues_(std::size_t{queue_count} * options.track_slots),
      sums_(params.named.end),
      failures_(failure_capacity),
      tactics_(list_tactics(options, profile.annotates())),
      tuner_(tactics_.size()) {
  std::uint32_t const slots = options.track_slots;
  state_ = {ledger_.data(), slots_.span(),    {},         queues_.span(),
            sums_.span(),   failures_.span(), event_bins, params.scores_steps()};

  std::vector<std::uint32_t> vacant(slots);
  std::iota(vacant.rbegin(), vacant.rend(), 0);
  exec::copy_bytes(state_.entries(Queue::vacant).data, vacant.data(), slots * sizeof(vacant[0]));
  books_.size(Queue::vacant) = slots;
  books_.visits_per_primary = steps_per_mev * params.mean_primary_energy;
  // One thread gains nothing from full slots, and ranks finish closer together with fewer showers.
  if (!exec::is_gpu() && exec::threads() == 1) books_.eagerness = 1;
  books_.full_stride = options.steps_per_launch.value_or(1);
  books_.sparse_stride = options.steps_per_launch.value_or(exec::is_gpu() ? usual_stride : 1);
  resize_stack(first_stack_depth * slots);
  make_schedules(options, rayleigh);
  profile.reserve_events();
  upload_books();
}

void Stepper::make_schedules(SteppingOptions const& options, bool rayleigh) {
  for (auto const& [key, launch] : tactics_) {
    std::vector<Action> actions = standard_actions(params_, state_, rayleigh);
    if (key != SortKey::none) {
      Action sort = place_sort(actions, options);
      Sorter& sorter = sorters_.emplace_back(state_, sort.tracks, key, options.compact);
      sort.launch = [&sorter] { sorter.sort(); };
      actions.push_back(sort);
    }
    // A kernel is loaded when it is first launched. There are no tracks yet, so this does no more.
    for (Action const& action : actions) action.launch();
    schedules_.emplace_back(actions, launch, batch_steps_);
    // Ranks may choose differently, but must list the same phases.
    profile_.declare("step");
    if (launch == LaunchMode::graph) profile_.declare("graph");
    for (Action const& action : actions) profile_.declare(action.name.c_str());
  }
}

std::size_t Stepper::bytes_needed(SteppingOptions const& options, Params const& params) {
  std::size_t per_slot =
      sizeof(Slot) + first_stack_depth * sizeof(StoredTrack) + queue_count * sizeof(std::uint32_t);
  for (Tactic const& tactic : list_tactics(options, false)) {
    per_slot += Sorter::bytes_per_slot(tactic.sort, options.compact);
  }
  return per_slot * options.track_slots + params.named.end * sizeof(FixedSum) +
         failure_capacity * sizeof(FailedTrack);
}

std::string Stepper::describe_step(SteppingOptions const& options, Params const& params,
                                   bool rayleigh) {
  State const none;
  std::vector<Action> actions = standard_actions(params, none, rayleigh);
  if (options.sort != SortKey::none) actions.push_back(place_sort(actions, options));
  return describe(in_running_order(actions));
}

void Stepper::step() {
  if (!backlog_.tracks().empty()) {
    backlog_.fill_slots(state_, books_);
  } else if (held_.size() > 0) {
    held_ = unstarted();
    PrimaryRange const first = held_.pop();
    offer_primaries(first, held_.pop());
  }
  run_batch();
}

void Stepper::offer_primaries(PrimaryRange first, PrimaryRange second) {
  books_.next_primary = first.first;
  books_.end_primary = first.end;
  books_.following_first = second.first;
  books_.following_end = second.end;
  upload_books();
}

void Stepper::run_batch() {
  batch_start_ = std::chrono::steady_clock::now();
  schedules_[busy_ ? tuner_.choice() : 0].run(profile_);
}

void Stepper::tune(Ledger const& before) {
  constexpr std::uint64_t first_mixed = 48;  // until then, all the showers are young
  std::chrono::duration<double> const time = std::chrono::steady_clock::now() - batch_start_;
  if (busy_ && !books_.stack_full) tuner_.record(books_.steps - before.steps, time.count());
  busy_ =
      books_.size(Queue::vacant) <= state_.slot_count() / 8 * 7 && books_.iterations >= first_mixed;
}

void Stepper::catch_up() {
  Ledger const before = books_;
  exec::copy_bytes(&books_, ledger_.data(), sizeof books_);
  tune(before);
  if (books_.failed.value > 0) collect_failures();
  if (books_.stack_full) {
    if (books_.stack_capacity >= 1U << 31) {
      throw std::runtime_error("too many secondaries are waiting; lower stepping.track_slots");
    }
    resize_stack(2 * books_.stack_capacity);
  }
}

bool Stepper::has_work() const {
  return books_.alive() > 0 || !backlog_.tracks().empty() || unstarted().size() > 0;
}

Counters Stepper::counters() const {
  Ledger closed = books_;
  closed.close_step();
  closed.tracks += closed.waiting.value;  // the ledger counts them only as they leave the stack
  return {earlier_.primaries + closed.primaries, earlier_.tracks + closed.tracks,
          earlier_.steps + closed.steps};
}

PrimaryQueue Stepper::unstarted() const {
  PrimaryQueue all = held_;
  all.push_front({books_.following_first, books_.following_end});
  all.push_front({books_.next_primary, books_.end_primary});
  return all;
}

LiveTracks Stepper::live_tracks() const {
  Ledger books = books_;
  State state = state_;
  state.ledger = &books;
  auto const listed = [&](Queue queue) {
    return state.entries(queue).subspan(0, books.size(queue));
  };
  return {state.slots, listed(Queue::next_photons), listed(Queue::next_charged),
          state.stack.subspan(0, books.waiting.value)};
}

double Stepper::appetite() const {
  return books_.admission_rate() * state_.slot_count() * batch_steps_;
}

std::vector<Slot> Stepper::save_tracks() {
  constexpr std::uint64_t few_tracks = 1 << 16;
  auto const deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  held_ = unstarted();
  offer_primaries({}, {});
  while (books_.alive() > few_tracks && std::chrono::steady_clock::now() < deadline) {
    run_batch();
    catch_up();
  }
  std::vector<Slot> tracks = copy_tracks(state_, books_);
  tracks.insert(tracks.begin(), backlog_.tracks().begin(), backlog_.tracks().end());
  return tracks;
}

void Stepper::resume(std::vector<Slot> tracks) {
  backlog_ = Backlog(std::move(tracks), state_.slot_count());
  books_.inherited = backlog_.count_primaries();
  upload_books();
}

void Stepper::resume(Counters counters, std::vector<Uint128> const& sums,
                     std::vector<FailedTrack> failures) {
  assert(sums.size() == sums_.size());
  earlier_ = counters;
  exec::copy_bytes(sums_.data(), sums.data(), sums.size() * sizeof(FixedSum));
  first_failures_ = std::move(failures);
}

std::vector<Uint128> Stepper::sums(std::size_t count) const {
  // They may take gigabytes, so they are copied straight into place.
  static_assert(sizeof(FixedSum) == sizeof(Uint128) && std::endian::native == std::endian::little);
  std::vector<Uint128> values(count);
  exec::copy_bytes(values.data(), sums_.data(), count * sizeof(FixedSum));
  return values;
}

void Stepper::collect_failures() {
  std::vector<FailedTrack> const latest =
      exec::download(state_.failures.subspan(0, min(books_.failed.value, state_.failures.size)));
  first_failures_.insert(first_failures_.end(), latest.begin(), latest.end());
  keep_first(first_failures_);
  books_.failed.value = 0;
  upload_books();
}

void Stepper::resize_stack(std::uint32_t capacity) {
  stack_.grow(capacity);
  state_.stack = stack_.span();
  books_.stack_capacity = capacity;
  books_.stack_full = false;
  upload_books();
  for (Schedule& schedule : schedules_) schedule.record();
}

}  // namespace fluence::transport
