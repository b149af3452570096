#pragma once

#include "core/progress.hpp"
#include "io/checkpointer.hpp"
#include "parallel/async_allgather.hpp"
#include "transport/event_tallies.hpp"
#include "transport/load_balance.hpp"
#include "transport/stored_run.hpp"

namespace fluence::transport {

/// One rank's part in transporting a problem. Between batches of steps the ranks exchange their
/// Status in a non-blocking allgather. From each round, all work out alike who takes which
/// primaries, and whether to write a checkpoint or to finish.
class Simulation {
 public:
  /// With `per_event` tallies, it keeps the events in files beside `results` until it writes them.
  Simulation(parallel::World const& world, Model const& model, exec::Profile& profile,
             std::filesystem::path const& results = "fluence.h5");

  /// Takes up a checkpoint from any number of ranks and slots. Its run had `events`, which may be
  /// fewer than this one has.
  void restore(io::CheckpointReader const& checkpoint, std::uint64_t events);

  /// The same from the result of a finished run, which only the root is given.
  void extend(io::ResultReader const* result, std::uint64_t events);

  /// On all ranks together. The root's results are those of the whole problem.
  Results run(io::Checkpointer* checkpointer = nullptr);

  /// Writes the root's `results`, each event's deposits and primaries if a tally asks for them, and
  /// perhaps the sums that can extend the run.
  void write(io::ResultFile& file, Results const& results, bool keeps_sums) const;

  /// On the root, once no checkpoint needs them: removes this process's files of events, and
  /// perhaps those of the runs that it continued.
  void remove_event_files(bool also_inherited);

  /// On all ranks together.
  double fraction_done() const;

  Stepper& stepper() { return stepper_; }
  ScheduleChoice schedule() const { return stepper_.pool().choice(); }

 private:
  struct Status {
    Workload workload;
    EventStatus events;
    bool wants_checkpoint = false;
    bool wants_progress = false;
  };

  bool transport(io::Checkpointer const* checkpointer, Progress& progress);
  void step_through_round(io::Checkpointer const* checkpointer, Progress const& progress);
  Workload workload() const;
  void collect_events();
  void take_primaries();
  void save(io::CheckpointWriter& checkpoint);
  void resume(StoredTotals totals);
  Results own_results(std::size_t sums) const;
  Results all_results() const;

  parallel::World const& world_;
  Model const& model_;
  Problem const& problem_;
  exec::Profile& profile_;
  exec::Uploader tables_;
  Params params_;
  std::unique_ptr<EventCollector> events_;  ///< if any tally needs each event's deposits
  Stepper stepper_;
  PrimaryQueue pool_;  ///< those not yet assigned to a rank; the same on all ranks
  parallel::AsyncAllgather<Status> allgather_{world_};
};

}  // namespace fluence::transport
