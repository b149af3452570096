#include "radiation/sweep/device_sweep_plan.hpp"

namespace fluence::radiation {

DeviceSweepPlan::DeviceSweepPlan(Domain const& domain, Schedule const& schedule,
                                 std::uint32_t groups, BatchPlan const& plan,
                                 exec::Profile& profile)
    : value_bytes_(plan.value_bytes),
      sweep_plan_(schedule, groups, plan),
      ranges_(sweep_plan_.ranges),
      kernels_(domain, schedule, sweep_plan_, plan),
      exchange_(domain, schedule, sweep_plan_, groups, plan, profile) {
  if (SweepPlan::count_items(schedule, plan) > 0) {
    items_ = exec::Array(sweep_plan_.list_items(schedule, domain.view(InPlace{})));
  }
}

std::size_t DeviceSweepPlan::bytes(Schedule const& schedule, std::uint32_t groups,
                                   BatchPlan const& plan) {
  return sizeof(AngleRange) * SweepPlan::count_ranges(schedule) +
         sizeof(WorkItem) * SweepPlan::count_items(schedule, plan) +
         FluxExchange::table_bytes(schedule) + FluxExchange::buffer_bytes(schedule, groups, plan);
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
  std::size_t offset = 0;
  for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
    SweepPlan::Stage const& stage = sweep_plan_.stages[i];
    WorkItem const* const items = items_.size() > 0 ? items_.data() + stage.first_item : nullptr;
    for (BatchSweep each : sweeps) {
      each.batch = slice.batch;
      each.stored.values = values != nullptr ? values + offset : nullptr;
      kernels_.sweep_stage(each, {ranges_.data() + stage.first_range, items, stage.visits});
      exchange_.pass_front(i, each.front, slice.batch.groups);
    }
    offset += value_bytes_ * stage.corners * slice.batch.groups;
  }
}

}  // namespace fluence::radiation
