#pragma once

#include <string>

#include "parallel/world.hpp"
#include "radiation/model/model.hpp"
#include "radiation/sweep/schedule/batch_plan.hpp"

namespace fluence::radiation {

/// How a rank spends its memory.
struct MemoryPlan {
  BatchPlan batches;
  int history = 0;  ///< the depth of Anderson mixing

  std::size_t flux_bytes = 0;
  std::size_t device_bytes = 0;        ///< allocated by Fluence, and so without the driver's
  std::size_t least_device_bytes = 0;  ///< in which the problem could run at all
  std::size_t host_bytes = 0;  ///< of the whole process at its peak; a CPU's device memory included
};

/// What the machine can still give a rank.
struct MemoryLimits {
  std::size_t device = std::size_t{1} << 60;
  std::size_t host = std::size_t{1} << 60;
};

/// Finds those. The node's other ranks may have begun to allocate, so `free_host_bytes` is this
/// rank's share from before the model was built. All ranks call this together.
MemoryLimits machine_limits(Model const& model, parallel::World const& world,
                            std::size_t free_host_bytes);

/// Fits a rank's problem into its budgets, and allocates nothing. All ranks call this together, and
/// any throws only once none waits for it: InputError if it cannot fit the input's budgets, and
/// std::runtime_error if it cannot fit the machine.
MemoryPlan plan_memory(Model const& model, parallel::World const& world, MemoryLimits limits = {});

/// As "12.5 MB". It is rounded up, so that a need can be copied into a budget.
std::string megabytes(std::size_t bytes);

/// The sizes and the plan, as `fluence check` prints them.
std::string describe(Model const& model, MemoryPlan const& plan);

/// A line that says so if the process needs more than `sweep.host_memory`, and otherwise nothing.
std::string describe_overrun(Model const& model, MemoryPlan const& plan);

}  // namespace fluence::radiation
