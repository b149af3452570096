#pragma once

#include <functional>
#include <optional>

#include "transport/optical/light_transport.hpp"
#include "transport/source/primary_queue.hpp"
#include "transport/stepping/run_actions.hpp"
#include "transport/stepping/saved_tracks.hpp"

namespace fluence::transport {

struct Counters {
  std::uint64_t primaries = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;
};

/// A standalone run on one device: it feeds primaries to a TrackPool, and owns the tallies' sums.
class Stepper {
 public:
  /// Grows the table of the events' deposits, if it lacks room for so many more entries.
  using MakeRoom = std::function<void(std::uint64_t)>;

  /// `params` and `optics` refer to device memory, which must outlive this.
  Stepper(Params const& params, OpticsView const& optics, SteppingOptions const& options,
          exec::Profile& profile, EventBins event_bins = {}, MakeRoom make_room = {});
  Stepper(Stepper const&) = delete;
  Stepper& operator=(Stepper const&) = delete;

  /// The device memory that it starts with.
  static std::size_t bytes_needed(SteppingOptions const& options, Params const& params,
                                  OpticsView const& optics);

  /// The actions of a step, in their running order, as text.
  static std::string describe_step(SteppingOptions const& options, Params const& params);

  /// Adds to the primaries that it is to start.
  void give(PrimaryRange primaries) { held_.push_back(primaries); }

  /// Puts a batch of steps in the stream. It allocates nothing, and need not wait.
  void step();

  /// Waits for the batch, and enlarges the stack if that filled it. It must follow each `step`.
  void catch_up();

  /// The light of some steps may wait for more, while it has work and until `save_tracks`.
  bool has_waiting_light() const { return pool_.counters().recorded.value > 0; }

  /// Adds the outcome of some optical photons to the tallies.
  void score(LightBatch const& batch);

  bool has_work() const;
  Counters counters() const;

  /// The primaries that it has started itself.
  std::uint64_t started() const { return pool_.counters().primaries; }

  /// What it has been given, and has not started.
  PrimaryQueue unstarted() const;

  /// Those on the device, after `catch_up`. Tracks from a checkpoint may still wait on the host.
  LiveTracks live_tracks() const { return pool_.live_tracks(); }
  bool has_restored_tracks() const { return !restored_.empty(); }

  /// The most primaries that it would start in one batch.
  double primaries_per_batch() const;

  /// The tracks in flight, which also fly on. If there are very many, it first takes some steps
  /// in which no primary starts, since it is quicker to finish them than to write them.
  SavedTracks save_tracks(std::function<void()> const& after_batch = [] {});

  /// These take up what a checkpoint holds, before the first step.
  void resume(SavedTracks tracks);
  void resume(Counters counters, std::vector<Uint128> const& sums,
              std::vector<FailedTrack> failures);

  TrackPool& pool() { return pool_; }
  TrackPool const& pool() const { return pool_; }
  std::vector<FailedTrack> const& failures() const { return first_failures_; }

  /// The first `count` of them.
  std::vector<Uint128> sums(std::size_t count) const;

 private:
  void offer_primaries(PrimaryRange first, PrimaryRange second);
  void collect_failures();
  bool is_light_due() const;
  void transport_light();
  void pace_primaries(double photons_per_primary);

  Params params_;
  std::uint32_t batch_steps_;
  exec::Array<FixedSum> sums_;
  exec::Array<FailedTrack> failures_;
  exec::Array<EmittingStep> emitting_steps_;
  RunScores scores_;
  MakeRoom make_room_;
  TrackPool pool_;
  std::optional<LightTransport> light_;
  double photons_ = 0;               ///< that it has transported
  double emitting_steps_taken_ = 0;  ///< which made those
  PrimaryQueue held_;                ///< beyond the two ranges that the device knows of
  RestoredTracks restored_;
  Counters earlier_;  ///< from before a restart
  std::vector<FailedTrack> first_failures_;
};

}  // namespace fluence::transport
