#pragma once

#include "radiation/sweep/exchange/flux_exchange.hpp"
#include "radiation/sweep/sweep_kernels.hpp"

namespace fluence::radiation {

/// A sweep plan, with what the device and the other ranks need to follow it.
class DeviceSweepPlan {
 public:
  DeviceSweepPlan(Domain const& domain, Schedule const& schedule, std::uint32_t groups,
                  BatchPlan const& plan, exec::Profile& profile);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Schedule const& schedule, BatchPlan const& plan);

  SweepPlan const& sweep_plan() const { return sweep_plan_; }
  std::vector<SweepPlan::Slice> const& slices() const { return sweep_plan_.slices; }

  /// Queues some sweeps of a slice, each stage of one followed by that of the next. `values` has
  /// its stored flux, if they use that.
  void sweep(SweepPlan::Slice const& slice, std::byte* values,
             std::initializer_list<BatchSweep> sweeps);

 private:
  void sweep_stage(BatchSweep const& sweep, StageView stage);

  std::size_t value_bytes_;
  SweepPlan sweep_plan_;
  exec::Array<AngleRange> ranges_;
  exec::Array<WorkItem> items_;
  SweepKernels kernels_;
  FluxExchange exchange_;
};

}  // namespace fluence::radiation
