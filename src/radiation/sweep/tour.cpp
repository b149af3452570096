#include "radiation/sweep/tour.hpp"

namespace fluence::radiation {

Tour::Tour(Domain const& domain, Schedule const& schedule, std::uint32_t groups,
           BatchPlan const& plan, exec::Profile& profile)
    : value_bytes_(plan.value_bytes),
      itinerary_(schedule, groups, plan),
      legs_(itinerary_.legs),
      relay_(domain, schedule, itinerary_, groups, plan, profile) {
  if (Itinerary::count_calls(schedule, plan) > 0) {
    calls_ = exec::Array(itinerary_.list_calls(schedule, domain.view(InPlace{})));
  }
}

std::size_t Tour::bytes(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan) {
  return sizeof(Leg) * Itinerary::count_legs(schedule) +
         sizeof(Call) * Itinerary::count_calls(schedule, plan) + Relay::table_bytes(schedule) +
         Relay::buffer_bytes(schedule, groups, plan);
}

void Tour::sweep(Itinerary::Slice const& slice, std::byte* values,
                 std::initializer_list<BatchSweep> sweeps) {
  std::size_t offset = 0;
  for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
    Itinerary::Stage const& stage = itinerary_.stages[i];
    Call const* const calls = calls_.size() > 0 ? calls_.data() + stage.first_call : nullptr;
    for (BatchSweep each : sweeps) {
      each.batch = slice.batch;
      each.stored.values = values != nullptr ? values + offset : nullptr;
      sweep_stage(each, {legs_.data() + stage.first_leg, calls, stage.visits});
      relay_.pass_front(i, each.front, slice.batch.groups);
    }
    offset += value_bytes_ * stage.corners * slice.batch.groups;
  }
}

}  // namespace fluence::radiation
