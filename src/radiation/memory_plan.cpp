#include "radiation/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "exec/device.hpp"
#include "exec/device_choice.hpp"
#include "parallel/node.hpp"
#include "radiation/acceleration/accelerator.hpp"
#include "radiation/acceleration/anderson.hpp"
#include "radiation/model/conditions.hpp"
#include "radiation/model/monitor.hpp"
#include "radiation/sweep/schedule/pipeline.hpp"
#include "radiation/sweep/sweeper.hpp"
#include "radiation/temperature/compton.hpp"
#include "radiation/temperature/limiter.hpp"
#include "radiation/time/extrapolator.hpp"

namespace fluence::radiation {
namespace {

/// Ranks need the same batches, so they make each choice together, and take only what fits on all.
class Planner {
 public:
  Planner(Model const& model, parallel::World const& world)
      : model_(model),
        world_(world),
        problem_(model.problem),
        settings_(model.problem.sweep),
        angles_(problem_.quadrature.size()),
        vector_bytes_(sizeof(double) *
                      flux_size(problem_, model.domain, model.schedule.cuts.size())),
        fixed_bytes_(State::bytes(problem_, model.domain, model.schedule.cuts.size()) +
                     Sweeper::table_bytes(model.schedule) +
                     BoundaryFlux::bytes(problem_, model.domain) + Monitor::bytes(model.domain) +
                     Conditions::bytes(model) +
                     PositivityLimiter::bytes(model.domain, problem_.groups())) {
    if (problem_.has_compton()) fixed_bytes_ += ComptonScattering::bytes(problem_, model.domain);
    if (problem_.convergence.accelerate) {
      fixed_bytes_ += Accelerator::bytes(world, model.domain, problem_.groups());
    }
    if (problem_.time && problem_.time->controls_error()) {
      fixed_bytes_ += Extrapolator::bytes(model.domain, vector_bytes_ / sizeof(double));
    }
  }

  /// The smallest plan that the settings allow.
  MemoryPlan least(bool streamed) const {
    MemoryPlan plan;
    plan.history = problem_.convergence.accelerate ? problem_.convergence.history.value_or(0) : 0;
    BatchPlan& batches = plan.batches;
    if (problem_.time) {
      batches.value_bytes =
          settings_.precision == Precision::single ? sizeof(float) : sizeof(double);
    }
    plan.flux_bytes =
        batches.value_bytes * model_.domain.corner_count() * angles_ * problem_.groups();
    batches.streamed = streamed && problem_.time;
    batches.carries = batches.streamed && settings_.streaming == Streaming::per_step;
    batches.buffers = batches.streamed ? 1 : 0;
    batches.resident_bytes = batches.streamed ? 0 : plan.flux_bytes;
    batches.groups = settings_.batch_groups.value_or(1);
    batches.angles = std::min(settings_.batch_angles.value_or(1), most_angles());
    return sized(plan);
  }

  /// The best plan within a budget: the least, improved in the order of what gains most.
  MemoryPlan fit(std::size_t budget) {
    budget_ = budget;
    plan_ = least(settings_.mode == Residency::streamed ||
                  (settings_.mode == Residency::automatic && !world_.all(fits_resident())));
    BatchPlan const& batches = plan_.batches;
    if (batches.streamed && exec::is_gpu()) {  // its tables map the pinned pages: 8 bytes for 4096
      budget_ -= std::min(budget_, plan_.flux_bytes / 512);
    }
    auto const deepen = [&](int depth) {
      if (!problem_.convergence.accelerate || problem_.convergence.history) return;
      raise(plan_.history, depth, [](MemoryPlan& plan, auto n) { plan.history = n; });
    };

    raise(batches.buffers, batches.streamed ? AngularFlux::most_buffers : 0,
          [](MemoryPlan& plan, auto n) { plan.batches.buffers = n; });
    if (!settings_.batch_groups) {
      raise(1, problem_.groups(), [](MemoryPlan& plan, auto n) { plan.batches.groups = n; });
      plan_.batches.groups = evened(batches.groups, problem_.groups());
    }
    if (batches.streamed && settings_.streaming == Streaming::automatic) {
      raise(0, 1, [](MemoryPlan& plan, auto) { plan.batches.carries = true; });
    }
    deepen(2);
    if (!settings_.batch_angles) choose_angles();
    deepen(AndersonMixer::deepest);

    plan_ = sized(plan_);
    // A CPU's device is its host, so there a host budget leaves nothing to choose between them.
    if (batches.streamed && settings_.mode == Residency::automatic &&
        (exec::is_gpu() || !settings_.host_memory) && plan_.device_bytes < budget_) {
      plan_.batches.resident_bytes = std::min(plan_.flux_bytes, budget_ - plan_.device_bytes);
    }
    return sized(plan_);
  }

  /// What the host has yet to allocate, apart from the flux and its way to a file.
  std::size_t further_host_bytes(MemoryPlan const& plan) const {
    // The zones' means, and what estimates a step's error; their fields at each time; and room to
    // sort one field, or the mesh, into the order of the file.
    std::size_t const fields = 2 + (problem_.output.spectra ? problem_.groups() : 0);
    std::size_t const copies = problem_.output.snapshots.size() + (world_.size() > 1 ? 3 : 2);
    std::size_t const means = problem_.time && problem_.time->controls_error() ? 28 : 6;
    std::size_t const numbers = model_.domain.zone_count() * (means + fields * copies + 14);
    constexpr std::size_t hdf5 = 4'000'000;
    std::size_t const staging =
        FluxExchange::buffer_bytes(model_.schedule, plan.batches) +
        FluxExchange::buffer_bytes(model_.schedule, plan.batches.widened()) +
        SharedCuts::bytes(model_.schedule, problem_.groups()) +
        Halo::bytes(model_.domain.neighbours, problem_.groups());
    return sizeof(double) * numbers + hdf5 + Multigrid::host_bytes(model_.domain.vertices) +
           (sizeof(AngleRange) + sizeof(Level)) * SweepPlan::count_ranges(model_.schedule) +
           sizeof(WorkItem) * SweepPlan::count_items(model_.schedule, plan.batches) +
           (exec::is_gpu() ? exec::driver_memory().host + staging : plan.device_bytes);
  }

  std::size_t spill_bytes(MemoryPlan const& plan) const {
    if (!plan.batches.streamed) return 0;
    return Spill::host_bytes(SweepPlan::slice_bytes(model_.schedule, plan.batches));
  }

 private:
  /// Raises a count of the plan, by bisection, as far towards `most` as fits on every rank.
  template <class Set>
  void raise(std::uint32_t count, std::uint32_t most, Set const& set) {
    while (count < most) {
      std::uint32_t const trial = most - (most - count) / 2;
      MemoryPlan better = plan_;
      set(better, trial);
      bool const may_spill = !settings_.host_memory || spill_bytes(better) == spill_bytes(plan_) ||
                             spill_bytes(better) <= *settings_.host_memory / 4;
      if (world_.all(may_spill && sized(better).device_bytes <= budget_)) {
        plan_ = better;
        count = trial;
      } else {
        most = trial - 1;
      }
    }
  }

  /// Where the budget is tight, the streamed pass makes do with few angles, as it waits for the bus
  /// in any case, and the iterations take many.
  void choose_angles() {
    BatchPlan& batches = plan_.batches;
    auto const narrow = [](MemoryPlan& plan, std::uint32_t n) { plan.batches.angles = n; };
    std::uint32_t const busy = evened(busy_angles(batches.groups), angles_);
    raise(1, busy, narrow);
    batches.angles = evened(batches.angles, angles_);
    if (!batches.carries || batches.angles == busy) return;

    MemoryPlan const plain = plan_;
    // Half of those that fit leave room for the tables of the wide batches.
    batches.angles = std::min((batches.angles + 1) / 2, (busy + 7) / 8);
    raise(plain.batches.angles, busy,
          [](MemoryPlan& plan, std::uint32_t n) { plan.batches.wide_angles = n; });
    if (batches.wide_angles > 0) batches.wide_angles = evened(batches.wide_angles, angles_);
    if (batches.wide_angles <= plain.batches.angles) {
      plan_ = plain;
      return;
    }
    raise(batches.angles, plain.batches.angles, narrow);
    batches.angles = evened(batches.angles, angles_);
  }

  /// The smallest size that cuts `all` into as few parts as `size` does.
  static std::uint32_t evened(std::uint32_t size, std::uint32_t all) {
    std::uint32_t const parts = (all + size - 1) / size;
    return (all + parts - 1) / parts;
  }

  /// With fair batches and a little history, or else streaming a part would be better.
  bool fits_resident() const {
    MemoryPlan plan = least(false);
    BatchPlan& batches = plan.batches;
    batches.groups = settings_.batch_groups.value_or(problem_.groups());
    if (!settings_.batch_angles) batches.angles = (busy_angles(batches.groups) + 3) / 4;
    plan = sized(plan);
    if (!exec::is_gpu() && settings_.host_memory &&
        model_.host_bytes + further_host_bytes(plan) + AndersonMixer::deepest * vector_bytes_ >
            *settings_.host_memory) {
      return false;
    }
    return plan.device_bytes + 2 * vector_bytes_ <= budget_;
  }

  /// A stage's threads and the numbers that it exchanges are counted in 31 bits, and its slots
  /// in 32.
  std::uint32_t most_angles() const {
    Schedule::Extremes const& most = model_.schedule.most_anywhere;
    std::size_t const faces =
        max(std::size_t{most.zones} * most_faces, std::size_t{2} * most.shared_faces);
    std::size_t const numbers =
        faces * FaceNode::per_face * settings_.batch_groups.value_or(problem_.groups());
    return std::clamp<std::size_t>(0x7fffffff / numbers, 1,
                                   std::min(angles_, WorkItem::most_angles));
  }

  /// Enough angles at once for a stage of the usual width to keep the device busy. Ranks want all
  /// of them, so that each has other angles to sweep while one waits for its inflow.
  std::uint32_t busy_angles(std::uint32_t groups) const {
    if (world_.size() > 1) return most_angles();
    std::size_t const threads = exec::is_gpu() ? 800'000 : 16'000 * exec::threads();
    std::size_t const width = model_.domain.zone_count() / model_.schedule.most.levels + 1;
    return std::min<std::size_t>(threads / (width * groups) + 1, most_angles());
  }

  MemoryPlan sized(MemoryPlan plan) const {
    plan.device_bytes = fixed_bytes_ + plan.history * vector_bytes_ +
                        Sweeper::plan_bytes(problem_, model_.domain, model_.schedule, plan.batches);
    return plan;
  }

  Model const& model_;
  parallel::World const& world_;
  Problem const& problem_;
  SweepSettings const& settings_;
  std::uint32_t angles_;
  std::size_t vector_bytes_;  ///< of StateView::flux
  std::size_t fixed_bytes_;
  std::size_t budget_ = 0;
  MemoryPlan plan_;
};

/// Shares what is not resident between the host and a file, and totals the host's memory.
void plan_host(Model const& model, Planner const& planner, std::size_t free, MemoryPlan& plan) {
  SweepSettings const& settings = model.problem.sweep;
  BatchPlan& batches = plan.batches;
  std::size_t further = planner.further_host_bytes(plan);
  // Whole slices stay on the device, so the host may get one more.
  batches.pinned_bytes =
      std::min(plan.flux_bytes,
               plan.flux_bytes - batches.resident_bytes +
                   (batches.streamed ? SweepPlan::slice_bytes(model.schedule, batches) : 0));
  if (settings.host_memory && batches.pinned_bytes > 0) {
    std::size_t const budget = std::min(*settings.host_memory, model.host_bytes + free);
    batches.spills = model.host_bytes + further + batches.pinned_bytes > budget;
    if (batches.spills && planner.spill_bytes(plan) > *settings.host_memory) {
      throw InputError(
          settings.host_memory_at,
          fmt::format("sweep.host_memory is {}, but a rank needs at least {} to reach a file",
                      megabytes(*settings.host_memory), megabytes(planner.spill_bytes(plan))),
          "use more memory, more ranks or smaller batches");
    }
    if (batches.spills) {
      further += planner.spill_bytes(plan);
      // The budget is a promise, and the rest of the process is known only to a few per cent.
      std::size_t const rest = (model.host_bytes + further) * 21 / 20;
      batches.pinned_bytes = budget - std::min(budget, rest);
    }
  }
  further += batches.pinned_bytes;
  if (further > free) {
    throw std::runtime_error(fmt::format(
        "a rank needs another {} of host memory, and its share of what is free is {}; use more "
        "nodes{}",
        megabytes(further), megabytes(free),
        plan.flux_bytes > 0 ? ", or set sweep.host_memory to put the angular flux in a file" : ""));
  }
  plan.host_bytes = std::max(peak_host_bytes(), model.host_bytes + further);
}

}  // namespace

MemoryLimits machine_limits(Model const& model, parallel::World const& world,
                            std::size_t free_host_bytes) {
  std::size_t const host = free_host_bytes - std::min(free_host_bytes, model.host_bytes);
  if (!exec::is_gpu()) return {host, host};
  return {exec::memory_share(ranks_sharing(world, exec::device_identity())), host};
}

MemoryPlan plan_memory(Model const& model, parallel::World const& world, MemoryLimits limits) {
  SweepSettings const& settings = model.problem.sweep;
  Planner planner(model, world);
  bool const is_resident = settings.mode == Residency::resident;
  std::size_t const least = planner.least(!is_resident).device_bytes;

  // The driver's memory counts against a budget too, unless the budget is too small for that.
  std::size_t budget = settings.gpu_memory.value_or(limits.device + exec::driver_memory().device);
  if (budget >= exec::driver_memory().device + least) budget -= exec::driver_memory().device;
  // A GPU hands out memory in pages, and loads code as it goes.
  budget = std::min(budget, limits.device - limits.device / 50);
  MemoryPlan plan = planner.fit(budget);
  BatchPlan& batches = plan.batches;
  if (is_curvilinear(model.problem.mesh.geometry) &&
      batches.angles < model.problem.quadrature.size()) {
    throw InputError(settings.where, "a stage of the sweep is too large with all angles and groups",
                     "set sweep.batch_groups to a part of the groups");
  }
  auto const order_tasks = [&](std::uint32_t angles) {
    return plan_pipeline(model.schedule, settings.machine, angles, batches.groups, world);
  };
  batches.orders = order_tasks(batches.angles);
  if (batches.wide_angles > 0) batches.wide_orders = order_tasks(batches.wide_angles);

  char const* const remedy = is_resident && model.problem.time
                                 ? "use sweep.mode = \"auto\", more memory or more ranks"
                                 : "use more memory or more ranks";
  if (settings.gpu_memory && *settings.gpu_memory < least) {
    throw InputError(settings.where,
                     fmt::format("sweep.gpu_memory is {}, but a rank needs at least {}",
                                 megabytes(*settings.gpu_memory), megabytes(least)),
                     remedy);
  }
  if (plan.device_bytes > budget) {
    throw std::runtime_error(fmt::format("a rank needs at least {} on its device, which has {}; {}",
                                         megabytes(least), megabytes(limits.device), remedy));
  }
  plan_host(model, planner, limits.host, plan);
  plan.least_device_bytes = planner.least(true).device_bytes;
  return plan;
}

}  // namespace fluence::radiation
