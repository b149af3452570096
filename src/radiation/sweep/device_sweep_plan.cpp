#include "radiation/sweep/device_sweep_plan.hpp"

#include "exec/device.hpp"

namespace fluence::radiation {

DeviceSweepPlan::DeviceSweepPlan(Domain const& domain, Schedule const& schedule,
                                 std::uint32_t groups, BatchPlan const& plan,
                                 exec::Profile& profile)
    : value_bytes_(plan.value_bytes),
      sweep_plan_(schedule, groups, plan),
      ranges_(sweep_plan_.ranges),
      kernels_(domain, schedule, sweep_plan_, plan),
      exchange_(schedule, plan, profile) {
  if (SweepPlan::count_items(schedule, plan) > 0) {
    items_ = exec::Array(sweep_plan_.list_items(schedule, domain.view(InPlace{})));
  }
}

std::size_t DeviceSweepPlan::bytes(Schedule const& schedule, BatchPlan const& plan) {
  return sizeof(AngleRange) * SweepPlan::count_ranges(schedule) +
         sizeof(WorkItem) * SweepPlan::count_items(schedule, plan) +
         FluxExchange::table_bytes(schedule) + FluxExchange::buffer_bytes(schedule, plan);
}

/// A CPU takes milliseconds over a stage, so it keeps the messages moving between parts of one.
void DeviceSweepPlan::sweep_stage(BatchSweep const& sweep, StageView stage) {
  if (!exec::is_gpu() && exchange_.has_messages() && stage.items != nullptr) {
    std::uint32_t const part = 128 * exec::threads();
    for (; stage.visits > part; stage.visits -= part, stage.items += part) {
      kernels_.sweep_stage(sweep, {stage.ranges, stage.items, part});
      exchange_.poll();
    }
  }
  kernels_.sweep_stage(sweep, stage);
}

void DeviceSweepPlan::sweep(SweepPlan::Slice const& slice, std::byte* values,
                            std::initializer_list<BatchSweep> sweeps) {
  if (kernels_.takes_slices()) {
    for (BatchSweep each : sweeps) {
      each.batch = slice.batch;
      each.stored.values = values;
      kernels_.sweep_slice(each, slice);
    }
    return;
  }
  FluxExchange::Fronts fronts;
  for (BatchSweep const& each : sweeps) fronts.of_sweep.at(fronts.count++) = each.front;
  std::size_t offset = 0;
  bool follows_another = false;
  for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
    SweepPlan::Stage const& stage = sweep_plan_.stages[i];
    WorkItem const* const items = items_.size() > 0 ? items_.data() + stage.first_item : nullptr;
    exchange_.before_stage(slice.batch, stage.number, fronts);
    for (BatchSweep each : sweeps) {
      each.batch = slice.batch;
      each.stored.values = values != nullptr ? values + offset : nullptr;
      sweep_stage(each, {ranges_.data() + stage.first_range, items, stage.visits, follows_another});
    }
    // A second sweep reads the flux that the first has just stored.
    follows_another = follows_another || (stage.visits > 0 && sweeps.size() == 1);
    exchange_.after_stage(stage.number);
    offset += value_bytes_ * stage.corners * slice.batch.groups;
  }
}

}  // namespace fluence::radiation
