#pragma once

#include "radiation/sweep/schedule/task_scheduler.hpp"

namespace fluence::radiation {

/// Orders a rank's tasks, for each batch of so many angles and groups, with the granularity that
/// the cost model finds fastest. All ranks call this together. The result is empty on a rank that
/// has no messages.
std::vector<TaskOrder> plan_pipeline(Schedule const& schedule, Machine const& machine,
                                     std::uint32_t angles, std::uint32_t groups,
                                     parallel::World const& world);

}  // namespace fluence::radiation
