#include "radiation/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "exec/device.hpp"
#include "radiation/acceleration/accelerator.hpp"
#include "radiation/acceleration/anderson.hpp"
#include "radiation/conditions.hpp"
#include "radiation/monitor.hpp"
#include "radiation/sweep/sweeper.hpp"

namespace fluence::radiation {
namespace {

/// Rounded up, so that a need can be copied into a budget.
std::string megabytes(std::size_t bytes) {
  bool const is_small = bytes < 10'000'000;
  std::size_t const unit = is_small ? 1000 : 100'000;
  std::size_t const rounded = (bytes + unit - 1) / unit * unit;
  return fmt::format("{:.{}f} MB", 1e-6 * rounded, is_small ? 3 : 1);
}

class Planner {
 public:
  explicit Planner(Model const& model)
      : problem_(model.problem),
        settings_(model.problem.sweep),
        angles_(problem_.quadrature.size()),
        corners_(std::max(model.domain.corner_count(), 1U)),
        flux_bytes_(problem_.time
                        ? sizeof(double) * model.domain.corner_count() * angles_ * problem_.groups()
                        : 0),
        vector_bytes_(sizeof(double) *
                      flux_size(problem_, model.domain, model.schedule.cuts.size())),
        fixed_bytes_(State::bytes(problem_, model.domain, model.schedule.cuts.size()) +
                     Sweeper::table_bytes(model.domain, model.schedule) +
                     Monitor::bytes(model.domain) + Conditions::bytes(model)),
        level_width_(model.domain.zone_count() / std::max(model.schedule.depth(), 1U) + 1) {
    if (problem_.convergence.accelerate) {
      fixed_bytes_ += Accelerator::bytes(model.domain, problem_.groups());
    }
  }

  /// The smallest plan that the settings allow.
  MemoryPlan least(bool streamed) const {
    MemoryPlan plan;
    plan.history = problem_.convergence.accelerate ? problem_.convergence.history.value_or(0) : 0;
    BatchPlan& batches = plan.batches;
    batches.keeps_flux = problem_.time.has_value();
    batches.streamed = streamed && batches.keeps_flux;
    batches.carries = batches.streamed && settings_.streaming == Streaming::per_step;
    batches.groups = settings_.batch_groups.value_or(1);
    batches.angles = batches.pool_angles =
        std::min(settings_.batch_angles.value_or(1), most_angles(batches));
    return sized(plan);
  }

  /// The best plan within a budget: the least, improved in the order of what gains most.
  std::optional<MemoryPlan> fit(std::size_t budget) const {
    bool const is_resident = settings_.mode == Residency::resident ||
                             (settings_.mode == Residency::automatic && fits_resident(budget));
    MemoryPlan plan = least(!is_resident);
    if (plan.device_bytes > budget) return {};
    auto const improve = [&](auto const& change) {
      MemoryPlan better = plan;
      change(better);
      better = sized(better);
      if (better.device_bytes <= budget) plan = better;
    };
    auto const deepen_history = [&](int depth) {
      if (!problem_.convergence.accelerate || problem_.convergence.history) return;
      for (int next = plan.history + 1; next <= depth; ++next) {
        improve([&](MemoryPlan& better) { better.history = next; });
      }
    };
    auto const widen_pool = [&](std::uint32_t angles) {
      for (auto next = plan.batches.pool_angles + 1; next <= angles; ++next) {
        improve([&](MemoryPlan& better) { better.batches.pool_angles = next; });
      }
    };

    std::uint32_t const stages = plan.batches.streamed ? AngularFlux::stages : 1;
    widen_pool(stages * plan.batches.angles);
    for (std::uint32_t blocks = problem_.groups(); blocks > 0 && !settings_.batch_groups;
         --blocks) {
      improve([&](MemoryPlan& better) {
        better.batches.groups = (problem_.groups() - 1) / blocks + 1;
      });
    }
    if (plan.batches.streamed && settings_.streaming == Streaming::automatic) {
      improve([](MemoryPlan& better) { better.batches.carries = true; });
    }
    deepen_history(2);
    if (!settings_.batch_angles) widen_pool(busy_angles(plan.batches) / 4);
    deepen_history(AndersonMixer::deepest);
    if (settings_.batch_angles) return plan;

    widen_pool(busy_angles(plan.batches));
    // Many small batches fill and drain a pipeline sooner than a few large ones.
    plan.batches.angles = plan.batches.streamed ? std::clamp(plan.batches.pool_angles / stages, 1U,
                                                             (angles_ + 15) / 16)
                                                : plan.batches.pool_angles;
    return plan;
  }

 private:
  /// With whole groups in a batch and a little history, or else streaming would be better.
  bool fits_resident(std::size_t budget) const {
    MemoryPlan plan = least(false);
    plan.batches.groups = settings_.batch_groups.value_or(problem_.groups());
    return sized(plan).device_bytes + 2 * vector_bytes_ <= budget;
  }

  /// A level's launch must count its threads in 31 bits.
  std::uint32_t most_angles(BatchPlan const& batches) const {
    return std::clamp<std::size_t>(0x7fffffff / (corners_ / 4 + 1) / batches.groups, 1, angles_);
  }

  /// Enough angles at once for a level of the usual width to keep the device busy.
  std::uint32_t busy_angles(BatchPlan const& batches) const {
    std::size_t const threads = exec::is_gpu() ? 400'000 : 64;
    auto const wanted =
        std::min<std::size_t>(threads / (level_width_ * batches.groups) + 1, most_angles(batches));
    std::size_t const passes = (angles_ + wanted - 1) / wanted;
    return (angles_ + passes - 1) / passes;
  }

  MemoryPlan sized(MemoryPlan plan) const {
    BatchPlan const& batches = plan.batches;
    plan.flux_bytes = flux_bytes_;
    plan.device_bytes = fixed_bytes_ + (batches.streamed ? 0 : flux_bytes_) +
                        (plan.history + (batches.carries ? 1 : 0)) * vector_bytes_ +
                        sizeof(double) * corners_ * batches.pool_angles * batches.groups;
    return plan;
  }

  Problem const& problem_;
  SweepSettings const& settings_;
  std::uint32_t angles_;
  std::size_t corners_;
  std::size_t flux_bytes_;
  std::size_t vector_bytes_;  ///< of StateView::flux
  std::size_t fixed_bytes_;
  std::size_t level_width_;
};

/// What the host has yet to allocate.
std::size_t further_host_bytes(Model const& model, MemoryPlan const& plan, bool is_root) {
  Problem const& problem = model.problem;
  std::size_t const groups = problem.groups();
  std::size_t numbers = model.domain.shared_count * problem.quadrature.size() * groups +  // halo
                        std::size_t{model.domain.zone_count()} * 6;                       // means
  if (is_root) {
    std::size_t const fields = 2 + (problem.output.spectra ? groups : 0);
    numbers += problem.mesh.zones.size() * (fields * (problem.output.snapshots.size() + 2) + 12);
  }
  constexpr std::size_t hdf5 = 4'000'000;
  return sizeof(double) * numbers + (is_root ? hdf5 : 0) +
         (plan.batches.streamed ? plan.flux_bytes : 0) + (exec::is_gpu() ? 0 : plan.device_bytes);
}

}  // namespace

MemoryPlan plan_memory(Model const& model, bool is_root, MemoryLimits limits) {
  SweepSettings const& settings = model.problem.sweep;
  Planner const planner(model);
  bool const is_resident = settings.mode == Residency::resident;
  std::size_t const least = planner.least(!is_resident).device_bytes;
  char const* const remedy = is_resident && model.problem.time
                                 ? "use sweep.mode = \"auto\", more memory or more ranks"
                                 : "use more memory or more ranks";
  if (settings.gpu_memory && *settings.gpu_memory < least) {
    throw InputError(settings.where,
                     fmt::format("sweep.gpu_memory is {}, but a rank needs at least {}",
                                 megabytes(*settings.gpu_memory), megabytes(least)),
                     remedy);
  }

  // The driver's memory counts against a budget too, unless the budget is too small for that.
  std::size_t budget = settings.gpu_memory.value_or(limits.device + exec::driver_memory().device);
  if (budget >= exec::driver_memory().device + least) budget -= exec::driver_memory().device;
  // A GPU hands out memory in pages, and loads code as it goes.
  std::optional<MemoryPlan> plan =
      planner.fit(std::min(budget, limits.device - limits.device / 50));
  if (!plan) {
    throw std::runtime_error(fmt::format("a rank needs at least {} on its device, which has {}; {}",
                                         megabytes(least), megabytes(limits.device), remedy));
  }

  std::size_t const further = further_host_bytes(model, *plan, is_root);
  if (further > limits.host) {
    throw std::runtime_error(
        fmt::format("a rank needs another {} of host memory, and its share of what is free is {}; "
                    "use more nodes",
                    megabytes(further), megabytes(limits.host)));
  }
  plan->least_device_bytes = planner.least(true).device_bytes;
  plan->host_bytes =
      std::max(peak_host_bytes(), model.host_bytes + exec::driver_memory().host + further);
  return *plan;
}

std::string describe(Model const& model, MemoryPlan const& plan) {
  BatchPlan const& batches = plan.batches;
  char const* const residency = !batches.keeps_flux ? "not kept, as the solve is steady"
                                : !batches.streamed ? "resident"
                                : batches.carries   ? "streamed in each step"
                                                    : "streamed in each iteration";
  std::string text;
  auto const line = [&](char const* name, std::string const& value) {
    text += fmt::format("  {:<16}{}\n", name, value);
  };
  line("Domain",
       fmt::format("{} zones, {} corners, up to {} hyperplanes, {} lagged faces in cycles",
                   model.domain.zone_count(), model.domain.corner_count(), model.schedule.depth(),
                   model.schedule.cuts.size() / 2));
  line("Angular flux", fmt::format("{}, {}", megabytes(plan.flux_bytes), residency));
  line("Batches", fmt::format("{} x {} (angles x groups), in room for {} x {}", batches.angles,
                              batches.groups, batches.pool_angles, batches.groups));
  line("GPU memory",
       fmt::format("{}{}; the least that would do is {}", megabytes(plan.device_bytes),
                   exec::is_gpu() ? fmt::format(", and the driver's {}",
                                                megabytes(exec::driver_memory().device))
                                  : ", which this build takes from the host",
                   megabytes(plan.least_device_bytes)));
  line("Host memory", megabytes(plan.host_bytes));
  return text;
}

}  // namespace fluence::radiation
