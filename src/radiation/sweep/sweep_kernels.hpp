#pragma once

#include "exec/memory.hpp"
#include "radiation/sweep/cell/corner_kernels.hpp"
#include "radiation/sweep/schedule/sweep_plan.hpp"

namespace fluence::radiation {

/// Chooses the kernels for a sweep plan, and holds the lists that whole slices need. The variable
/// FLUENCE_SWEEP_KERNEL overrules the choice, where the mesh allows.
class SweepKernels {
 public:
  SweepKernels(Domain const& domain, Schedule const& schedule, SweepPlan const& sweep_plan,
               BatchPlan const& plan);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain, Schedule const& schedule, BatchPlan const& plan);

  /// If so, `sweep_slice` takes the place of a `sweep_stage` for each of a slice's stages.
  bool takes_slices() const { return visits_.size() > 0; }

  void sweep_slice(BatchSweep const& sweep, SweepPlan::Slice const& slice) const;
  void sweep_stage(BatchSweep const& sweep, StageView const& stage) const;

 private:
  std::uint32_t angles_;  ///< in a batch
  std::size_t
      most_tasks_by_corner_;  ///< visits times groups, in a stage that has a thread for each corner
  exec::Array<ListedVisit> visits_;    ///< by angle
  exec::Array<std::uint32_t> begins_;  ///< in that list, by stage and the batch's angle
  exec::Array<std::uint32_t> ends_;
  std::vector<std::uint64_t> corners_before_;  ///< each stage
};

}  // namespace fluence::radiation
