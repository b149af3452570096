#include "transport/stepping/stepper.hpp"

#include <bit>

#include "exec/device.hpp"
#include "transport/stepping/light_scorer.hpp"

namespace fluence::transport {
namespace {

/// Room for the tracks that fail between two looks by the host. Any more are only counted.
constexpr std::size_t failure_capacity = 1 << 14;

/// The host looks at the counters this seldom, so that the device rarely waits for it.
std::uint32_t steps_in_batch(SteppingOptions const& options) {
  constexpr std::uint32_t fewest = 8;
  return (fewest + options.sort_every - 1) / options.sort_every * options.sort_every;
}

/// A track records at most its step and its interaction. The third for each slot lets steps gather.
std::uint32_t emitting_capacity(SteppingOptions const& options, Params const& params) {
  return params.has_light() ? 3 * options.track_slots : 0;
}

PoolOptions pool_options(SteppingOptions const& options, Params const& params, bool profiling) {
  PoolOptions pool{options, steps_in_batch(options), columns_for(params)};
  pool.bounds.products = most_stacked_products(params.physics.options);
  pool.has_muons = params.physics.options.muons;
  if (params.importances.exist()) pool.bounds.copies = ImportanceView::most_splitting - 1;
  pool.volumes = params.volume_media.size;
  pool.bounds.records = 2;
  pool.record_capacity = emitting_capacity(options, params);

  // Graphs gain nothing on a CPU, and hide the actions from a profiler.
  bool const graphs = exec::is_gpu() && !profiling;
  pool.usual = {options.sort.value_or(SortKey::none),
                options.launch.value_or(graphs ? LaunchMode::graph : LaunchMode::streamed)};
  pool.when_busy = {pool.usual};
  if (!options.launch && graphs) pool.when_busy.push_back({pool.usual.sort, LaunchMode::streamed});
  // No other key has been seen to save more time than it takes.
  if (!options.sort) pool.when_busy.push_back({SortKey::volume, pool.usual.launch});
  pool.busy_tracks = options.track_slots / 8;
  return pool;
}

}  // namespace

Stepper::Stepper(Params const& params, OpticsView const& optics, SteppingOptions const& options,
                 exec::Profile& profile, EventBins event_bins, MakeRoom make_room)
    : params_(params),
      batch_steps_(steps_in_batch(options)),
      sums_(params.named.end),
      failures_(failure_capacity),
      emitting_steps_(emitting_capacity(options, params)),
      scores_{sums_.span(), failures_.span(), event_bins, emitting_steps_.span()},
      make_room_(std::move(make_room)),
      pool_(pool_options(options, params, profile.annotates()), &profile) {
  if (params.has_light()) {
    light_.emplace(optics, params.hierarchy, params.solid_set, params.seed, options.track_slots,
                   &profile);
  }
  pool_.set_step(run_actions(params_, pool_.state(), scores_));
  QueueCounters& counters = pool_.counters();
  counters.visits_per_primary = steps_per_mev * params.mean_primary_energy;
  // One thread gains nothing from full slots, and ranks finish closer together with fewer showers.
  if (!exec::is_gpu() && exec::threads() == 1) counters.eagerness = 1;
  pace_primaries(optics.greatest_yield * params.mean_primary_energy);
  pool_.upload_counters();
}

std::size_t Stepper::bytes_needed(SteppingOptions const& options, Params const& params,
                                  OpticsView const& optics) {
  std::size_t const light =
      params.has_light() ? LightTransport::bytes_needed(optics, options.track_slots) : 0;
  return TrackPool::bytes_needed(pool_options(options, params, false)) + light +
         emitting_capacity(options, params) * sizeof(EmittingStep) +
         params.named.end * sizeof(FixedSum) + failure_capacity * sizeof(FailedTrack);
}

std::string Stepper::describe_step(SteppingOptions const& options, Params const& params) {
  State const no_state;
  RunScores const no_scores;
  std::vector<Action> actions = run_actions(params, no_state, no_scores);
  if (options.sort != SortKey::none) actions.push_back(place_sort(actions, options));
  return describe(in_running_order(actions));
}

void Stepper::step() {
  if (!restored_.empty()) {
    restored_.fill_slots(pool_);
  } else if (held_.size() > 0) {
    held_ = unstarted();
    PrimaryRange const first = held_.pop();
    offer_primaries(first, held_.pop());
  }
  pool_.start_batch();
}

void Stepper::offer_primaries(PrimaryRange first, PrimaryRange second) {
  QueueCounters& counters = pool_.counters();
  counters.next_primary = first.first;
  counters.end_primary = first.end;
  counters.following_first = second.first;
  counters.following_end = second.end;
  pool_.upload_counters();
}

void Stepper::catch_up() {
  pool_.finish_batch();
  if (pool_.counters().failed.value > 0) collect_failures();
  if (light_ && is_light_due()) transport_light();
}

/// Many photons at once keep a GPU busier, so steps wait until they are likely to fill a batch.
bool Stepper::is_light_due() const {
  std::uint32_t const recorded = pool_.counters().recorded.value;
  return recorded >= pool_.state().slot_count() / 4 || !has_work() ||
         recorded * photons_ >= emitting_steps_taken_ * LightTransport::most_photons();
}

/// The host hears no signal and shares out no primaries while it transports light. So a batch of
/// steps starts only the primaries whose light is a batch of photons.
void Stepper::pace_primaries(double photons_per_primary) {
  pool_.counters().most_admitted =
      LightTransport::most_photons() / (photons_per_primary * batch_steps_);
}

void Stepper::transport_light() {
  QueueCounters& counters = pool_.counters();
  std::uint32_t& recorded = counters.recorded.value;
  if (recorded == 0) return;
  photons_ += light_->transport({emitting_steps_.data(), recorded},
                                [&](LightBatch const& batch) { score(batch); });
  emitting_steps_taken_ += recorded;
  recorded = 0;
  if (counters.is_steady())
    pace_primaries(photons_ / max<double>(counters.primaries + counters.restored_primaries, 1));
  pool_.upload_counters();
}

void Stepper::score(LightBatch const& batch) {
  if (std::uint64_t const entries = most_event_entries(params_, batch)) make_room_(entries);
  score_light(params_, scores_, batch);
}

bool Stepper::has_work() const {
  return pool_.counters().alive() > 0 || !restored_.empty() || unstarted().size() > 0;
}

Counters Stepper::counters() const {
  QueueCounters const totals = pool_.totals();
  // The pool counts tracks only as they leave the stack.
  return {earlier_.primaries + totals.primaries,
          earlier_.tracks + totals.tracks + totals.waiting.value, earlier_.steps + totals.steps};
}

PrimaryQueue Stepper::unstarted() const {
  QueueCounters const& counters = pool_.counters();
  PrimaryQueue all = held_;
  all.push_front({counters.following_first, counters.following_end});
  all.push_front({counters.next_primary, counters.end_primary});
  return all;
}

double Stepper::primaries_per_batch() const {
  return pool_.counters().admission_rate(pool_.state().slot_count()) * batch_steps_;
}

SavedTracks Stepper::save_tracks(std::function<void()> const& after_batch) {
  constexpr std::uint64_t few_tracks = 1 << 16;
  auto const deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  held_ = unstarted();
  offer_primaries({}, {});
  while (pool_.counters().alive() > few_tracks && std::chrono::steady_clock::now() < deadline) {
    pool_.start_batch();
    catch_up();
    after_batch();
  }
  transport_light();
  SavedTracks tracks = restored_.tracks();
  tracks.append(copy_tracks(pool_));
  return tracks;
}

void Stepper::resume(SavedTracks tracks) {
  restored_ = RestoredTracks(std::move(tracks), pool_.state().slot_count());
  pool_.counters().restored_primaries = restored_.count_primaries();
  pool_.upload_counters();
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
  std::uint32_t& failed = pool_.counters().failed.value;
  std::vector<FailedTrack> const latest =
      exec::download(scores_.failures.subspan(0, min(failed, scores_.failures.size)));
  first_failures_.insert(first_failures_.end(), latest.begin(), latest.end());
  keep_first(first_failures_);
  failed = 0;
  pool_.upload_counters();
}

}  // namespace fluence::transport
