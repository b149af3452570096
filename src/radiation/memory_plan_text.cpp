#include <fmt/format.h>

#include <algorithm>

#include "exec/device.hpp"
#include "radiation/memory_plan.hpp"

namespace fluence::radiation {

std::string megabytes(std::size_t bytes) {
  bool const is_small = bytes < 10'000'000;
  std::size_t const unit = is_small ? 1000 : 100'000;
  std::size_t const rounded = (bytes + unit - 1) / unit * unit;
  return fmt::format("{:.{}f} MB", 1e-6 * rounded, is_small ? 3 : 1);
}

std::string describe_overrun(Model const& model, MemoryPlan const& plan) {
  std::optional const budget = model.problem.sweep.host_memory;
  if (!budget || plan.host_bytes <= *budget) return "";
  return fmt::format("Note: sweep.host_memory is {}, but the process itself needs {}\n",
                     megabytes(*budget), megabytes(plan.host_bytes));
}

std::string describe(Model const& model, MemoryPlan const& plan) {
  BatchPlan const& batches = plan.batches;
  char const* const residency = batches.value_bytes == 0 ? "not kept, as the solve is steady"
                                : !batches.streamed      ? "resident"
                                : batches.carries        ? "streamed in each step"
                                                         : "streamed in each iteration";
  std::string text;
  auto const line = [&](char const* name, std::string const& value) {
    text += fmt::format("  {:<16}{}\n", name, value);
  };
  line("Domain",
       fmt::format("{} zones, {} corners, up to {} hyperplanes, {} lagged faces in cycles",
                   model.domain.zone_count(), model.domain.corner_count(),
                   model.schedule.most.levels, model.schedule.cuts.size() / 2));
  line("Angular flux", fmt::format("{}, {}", megabytes(plan.flux_bytes), residency));
  if (batches.streamed) {
    std::size_t const pinned =
        std::min(batches.pinned_bytes, plan.flux_bytes - batches.resident_bytes);
    line("", fmt::format("about {} on the GPU, {} on the host and {} in a file",
                         megabytes(batches.resident_bytes), megabytes(pinned),
                         megabytes(plan.flux_bytes - batches.resident_bytes - pinned)));
  }
  line("Batches", fmt::format("{} x {} (angles x groups)", batches.angles, batches.groups));
  if (batches.wide_angles > 0) {
    line("",
         fmt::format("{} x {} while the flux is not moving", batches.wide_angles, batches.groups));
  }
  if (!batches.orders.empty()) {
    TaskOrder const& order = (batches.wide_angles > 0 ? batches.wide_orders : batches.orders)[0];
    line("Pipeline", fmt::format("{} stages for a batch, with messages after {} of them",
                                 order.stage_ends.size(), order.round_ends.size()));
  }
  line("GPU memory",
       fmt::format("{}{}; the least that would do is {}", megabytes(plan.device_bytes),
                   exec::is_gpu() ? fmt::format(", and the driver's {}",
                                                megabytes(exec::driver_memory().device))
                                  : ", which this build takes from the host",
                   megabytes(plan.least_device_bytes)));
  line("Host memory", megabytes(plan.host_bytes));
  return text + describe_overrun(model, plan);
}

}  // namespace fluence::radiation
