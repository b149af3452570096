#pragma once

#include "transport/optical/records.hpp"
#include "transport/stepping/run_actions.hpp"

namespace fluence::transport {

/// Launches the kernels that add a batch to the tallies of light. The table of the events' deposits
/// must have room for `most_event_entries` more.
void score_light(Params const& params, RunScores const& scores, LightBatch const& batch);

inline std::uint64_t most_event_entries(Params const& params, LightBatch const& batch) {
  return std::uint64_t{batch.detected.size} * params.named.light.listed_sensors;
}

}  // namespace fluence::transport
