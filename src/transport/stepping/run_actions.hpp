#pragma once

#include "transport/optical/records.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/failed_track.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport {

/// What the kernels of a standalone run add to.
struct RunScores {
  Span<FixedSum> sums;
  Span<FailedTrack> failures;
  EventBins event_bins;
  Span<EmittingStep> emitting_steps = {};  ///< the pool's records, in a run with light
};

/// The columns that a run's tracks need.
inline ColumnChoice columns_for(Params const& params) {
  bool const splits = params.importances.exist();
  // A copy of a primary is told from a secondary by its parent.
  return {.time = params.named.needs_time || params.has_light(),
          .weight = splits || params.source.has_weights,
          .importance = splits,
          .parent = splits && params.tallies.scoring.exit_angle.bins > 0};
}

/// The actions of a standalone run's step. They refer to the arguments, and see later changes.
std::vector<Action> run_actions(Params const& params, State const& state, RunScores const& scores);

}  // namespace fluence::transport
