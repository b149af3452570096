#include "transport/simulation.hpp"

#include <algorithm>

#include "transport/events/primary_lists.hpp"
#include "transport/output.hpp"

namespace fluence::transport {
namespace {

/// Events are written in order, so those that wait on one rank keep later ones in every table.
constexpr double demands_with_events = 2;

/// Neighbouring tracks have about as far to go, so ranks take short stretches of them in turn.
template <class T>
std::vector<T> read_own_tracks(io::CheckpointReader const& checkpoint, char const* name,
                               parallel::World const& world) {
  constexpr std::uint64_t stretches_per_rank = 64;
  std::uint64_t const total = checkpoint.size("tracks");
  std::uint64_t const stretch = total / (stretches_per_rank * world.size()) + 1;
  std::vector<T> tracks;
  for (std::uint64_t i = stretch * world.rank(); i < total; i += stretch * world.size()) {
    std::uint64_t const count = min(stretch, total - i);
    tracks.resize(tracks.size() + count);
    checkpoint.read_piece(name, i, std::span(tracks).last(count));
  }
  return tracks;
}

}  // namespace

Simulation::Simulation(parallel::World const& world, Model const& model, exec::Profile& profile,
                       std::filesystem::path const& results)
    : world_(world),
      model_(model),
      problem_(model.problem()),
      profile_(profile),
      params_(model.view(tables_)),
      events_(make_event_collector(world, model, results)),
      stepper_(params_, model.optics().view(tables_), problem_.stepping, profile,
               events_ ? events_->bins() : EventBins{},
               [this](std::uint64_t entries) { events_->make_room_for(entries); }) {
  profile.declare("run");  // this rank may get no primaries
  if (events_) profile.declare("events");
  pool_.push_back(problem_.primary_range());
}

Results Simulation::run(io::Checkpointer* checkpointer) {
  Progress progress(problem_.counted_primaries(problem_.primary_range().size()), "primaries");
  progress.resume_at(fraction_done());
  while (transport(checkpointer, progress)) {
    checkpointer->write([&](io::CheckpointWriter& checkpoint) { save(checkpoint); });
  }
  stepper_.pool().update_timings();
  if (events_) {
    exec::HostRange const range(profile_, "events");
    events_->flush(stepper_, pool_);
  }
  Results results = all_results();
  for (Status const& rank : allgather_.values()) {
    results.rank_primaries.push_back(rank.workload.started);
  }
  progress.finish();
  return results;
}

/// Goes on to the end, or until a checkpoint is due, and says whether one is.
bool Simulation::transport(io::Checkpointer const* checkpointer, Progress& progress) {
  std::vector<Status> const& statuses = allgather_.values();
  while (true) {
    step_through_round(checkpointer, progress);
    auto const is_idle = [](Status const& rank) { return rank.workload.is_idle; };
    if (pool_.size() == 0 && std::ranges::all_of(statuses, is_idle)) return false;
    if (events_) collect_events();
    take_primaries();
    if (std::ranges::any_of(statuses, &Status::wants_progress)) {
      progress.show(fraction_done());
    }
    if (std::ranges::any_of(statuses, &Status::wants_checkpoint)) return true;
  }
}

void Simulation::step_through_round(io::Checkpointer const* checkpointer,
                                    Progress const& progress) {
  do {
    if (stepper_.has_work()) {
      exec::HostRange const range(profile_, "run");
      stepper_.step();
      stepper_.catch_up();
      if (events_) events_->make_room();
    }
    allgather_.start({workload(), events_ ? events_->status(stepper_, pool_) : EventStatus{},
                      checkpointer != nullptr && checkpointer->due_here() != io::Due::no,
                      progress.is_due()});
    if (!stepper_.has_work()) return allgather_.wait();
  } while (!allgather_.test());
}

Workload Simulation::workload() const {
  constexpr double batches_ahead = 4;  // a request may wait for one round, and then take another
  return {stepper_.started(), stepper_.unstarted().size(),
          batches_ahead * stepper_.primaries_per_batch(), !stepper_.has_work()};
}

void Simulation::collect_events() {
  exec::HostRange const range(profile_, "events");
  std::vector<EventStatus> statuses;
  for (Status const& rank : allgather_.values()) statuses.push_back(rank.events);
  events_->collect(statuses);
}

void Simulation::take_primaries() {
  // New events wait while a rank's table of deposits is full, unless only they can finish old ones.
  auto const is_full = [](Status const& rank) { return rank.events.is_full; };
  auto const is_busy = [](Status const& rank) { return !rank.workload.is_idle; };
  if (std::ranges::any_of(allgather_.values(), is_full) &&
      std::ranges::any_of(allgather_.values(), is_busy)) {
    return;
  }
  std::vector<Workload> workloads;
  for (Status const& rank : allgather_.values()) workloads.push_back(rank.workload);
  std::vector<std::uint64_t> const counts =
      events_ ? assign_primaries(pool_.size(), workloads, demands_with_events)
              : assign_primaries(pool_.size(), workloads);
  for (int rank = 0; rank < world_.size(); ++rank) {
    for (std::uint64_t left = counts[rank]; left > 0;) {
      PrimaryRange const range = pool_.pop(left);
      left -= range.size();
      if (rank == world_.rank()) stepper_.give(range);
    }
  }
}

void Simulation::save(io::CheckpointWriter& checkpoint) {
  SavedTracks const tracks = stepper_.save_tracks([&] {
    if (events_) events_->make_room();
  });
  checkpoint.write_by_rank("tracks", tracks.slots);
  if (columns_for(params_).any()) checkpoint.write_by_rank("track_extras", tracks.extras);
  stepper_.pool().update_timings();
  if (events_) {
    events_->flush(stepper_, pool_);
    events_->save(checkpoint);
  }

  PrimaryQueue const held = stepper_.unstarted();
  std::vector<PrimaryRange> unstarted(held.ranges().begin(), held.ranges().end());
  if (world_.is_root()) {
    unstarted.insert(unstarted.end(), pool_.ranges().begin(), pool_.ranges().end());
  }
  checkpoint.write_by_rank("unstarted", unstarted);

  store_totals(checkpoint, model_, all_results());
}

void Simulation::restore(io::CheckpointReader const& checkpoint, std::uint64_t events) {
  if (must_begin_again(checkpoint, problem_)) return;
  std::vector<PrimaryRange> unstarted = checkpoint.read<PrimaryRange>("unstarted");
  std::ranges::sort(unstarted, {}, &PrimaryRange::first);
  pool_ = {};
  for (PrimaryRange const& range : unstarted) pool_.push_back(range);
  pool_.push_back(added_primaries(problem_, events));

  SavedTracks tracks{read_own_tracks<Slot>(checkpoint, "tracks", world_), {}};
  if (columns_for(params_).any()) {
    tracks.extras = read_own_tracks<TrackExtras>(checkpoint, "track_extras", world_);
  }
  stepper_.resume(std::move(tracks));
  if (events_) events_->restore(checkpoint);
  if (world_.is_root()) resume(read_totals(checkpoint, model_, events));
}

void Simulation::extend(io::ResultReader const* result, std::uint64_t events) {
  pool_ = {};
  pool_.push_back(added_primaries(problem_, events));
  if (events_) events_->extend(result, events);
  if (world_.is_root()) resume(read_totals(*result, model_, events));
}

void Simulation::write(io::ResultFile& file, Results const& results, bool keeps_sums) const {
  if (!world_.is_root()) return;
  results.verify();
  write_results(file, model_, results);
  if (keeps_sums) store_totals(file, model_, results);
  if (!events_) return;
  events_->write(file);
  if (!events_->lists_deposits()) return;
  write_primary_lists(file, problem_.sources.view(), problem_.seed, problem_.primary_range(),
                      problem_.event_range());
}

void Simulation::remove_event_files(bool also_inherited) {
  if (events_) events_->remove_files(also_inherited);
}

void Simulation::resume(StoredTotals totals) {
  stepper_.resume(totals.counters, totals.sums, std::move(totals.failures));
}

Results Simulation::own_results(std::size_t sums) const {
  std::vector<Uint128> values = stepper_.sums(sums);
  if (sums == params_.named.end) values = model_.named_tallies().gather(std::move(values));
  return {{params_.tallies, std::move(values), problem_.trials()},
          stepper_.counters(),
          stepper_.failures(),
          problem_.sources.only_energy()};
}

Results Simulation::all_results() const {
  Results results = own_results(params_.named.end);
  if (events_ && world_.is_root()) events_->pulse_heights().add_to(results.tallies.sums());
  combine(world_, results);
  return results;
}

double Simulation::fraction_done() const {
  // Weighted energy need not even rise, and that of light is not counted.
  if (problem_.sources.has_weights || !problem_.sources.events.relative_weights.empty() ||
      problem_.sources.has_light()) {
    double started = stepper_.counters().primaries;
    world_.sum({&started, 1});
    return started / problem_.primary_range().size();
  }
  double energy = own_results(params_.tallies.size()).balance().accounted();
  world_.sum({&energy, 1});
  return min(energy / (problem_.primary_range().size() * params_.mean_primary_energy), 1.0);
}

}  // namespace fluence::transport
