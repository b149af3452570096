#pragma once

#include "radiation/sweep/cell/batch_sweep.hpp"

namespace fluence::radiation {

/// A stage, in device memory.
struct StageView {
  AngleRange const* ranges = nullptr;  ///< for each of its angles
  WorkItem const* items = nullptr;     ///< none if there is one angle
  std::uint32_t visits = 0;

  /// Whether its launch may overlap those ahead, which are then earlier stages of the same sweep.
  bool follows_another = false;
};

/// Queues the solves of a stage's zones.
void sweep_stage(BatchSweep const& sweep, StageView const& stage);

/// The same for polygons and shells.
void sweep_reduced_stage(BatchSweep const& sweep, StageView const& stage);

}  // namespace fluence::radiation
