#include "radiation/sweep/sweep_kernels.hpp"

#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string_view>

#include "exec/device.hpp"

namespace fluence::radiation {
namespace {

enum class KernelChoice { automatic, zones, corners, slices };

KernelChoice kernel_choice(Domain const& domain) {
  char const* const setting = std::getenv("FLUENCE_SWEEP_KERNEL");
  std::string_view const name = setting != nullptr ? setting : "auto";
  if (name != "auto" && name != "zones" && name != "corners" && name != "slices") {
    throw std::runtime_error("FLUENCE_SWEEP_KERNEL must be auto, zones, corners or slices");
  }
  if (name == "zones" || domain.corner_count() != 8 * domain.zone_count())
    return KernelChoice::zones;
  if (name == "auto") return exec::is_gpu() ? KernelChoice::automatic : KernelChoice::zones;
  return name == "corners" ? KernelChoice::corners : KernelChoice::slices;
}

bool sweeps_slices(Domain const& domain, Schedule const& schedule, BatchPlan const& plan) {
  KernelChoice const choice = kernel_choice(domain);
  if (domain.shared_count > 0 || domain.zone_count() == 0 ||
      schedule.visits.size() > std::numeric_limits<std::int32_t>::max() / 2) {
    return false;
  }
  if (choice != KernelChoice::automatic) return choice == KernelChoice::slices;

  if (plan.streamed) return false;  // its slices are about one stage each

  // About how long a stage takes, in microseconds. A GPU runs a hundred or so blocks at once.
  constexpr double with_own_launch = 6;
  std::size_t const rounds = (std::size_t{plan.angles} * plan.groups + 127) / 128;
  double const width = 1.0 * domain.zone_count() / schedule.most.levels;
  return rounds * (1 + width / 16) < with_own_launch;
}

std::size_t most_tasks_by_corner(Domain const& domain, BatchPlan const& plan) {
  KernelChoice const choice = kernel_choice(domain);
  if (choice == KernelChoice::zones) return 0;
  if (choice != KernelChoice::automatic || plan.groups <= 2) {
    return std::numeric_limits<std::size_t>::max();
  }
  return 12'000;  // which a GPU holds at once
}

/// Of the begins, or of the ends.
std::size_t count_bounds(Schedule const& schedule, BatchPlan const& plan) {
  std::size_t const batches = (2 * schedule.pairs.size() + plan.angles - 1) / plan.angles;
  return batches * plan.angles * schedule.most.levels;
}

}  // namespace

SweepKernels::SweepKernels(Domain const& domain, Schedule const& schedule,
                           SweepPlan const& sweep_plan, BatchPlan const& plan)
    : angles_(plan.angles), most_tasks_by_corner_(most_tasks_by_corner(domain, plan)) {
  if (!sweeps_slices(domain, schedule, plan)) return;
  std::vector<ListedVisit> visits(2 * schedule.visits.size());
  std::vector<std::uint32_t> begins(count_bounds(schedule, plan));
  std::vector<std::uint32_t> ends(begins.size());
  std::vector<std::uint32_t> listed(2 * schedule.pairs.size());  // of each ordinate's visits
  std::uint64_t corners = 0;
  for (std::uint32_t i = 0; i < sweep_plan.stages.size(); ++i) {
    SweepPlan::Stage const& stage = sweep_plan.stages[i];
    for (std::uint32_t angle = 0; angle < stage.angles; ++angle) {
      AngleRange const range = sweep_plan.ranges[stage.first_range + angle];
      std::uint32_t const count = sweep_plan.levels[stage.first_range + angle].visits;
      std::uint32_t const ordinate = stage.first_angle + angle;
      std::uint32_t const begin = ordinate * domain.zone_count() + listed[ordinate];
      for (std::uint32_t place = 0; place < count; ++place) {
        auto const visit = static_cast<std::uint32_t>(range.first_visit + place);
        visits[begin + place] = {
            visit, i, corners + range.corners_before + schedule.visits[visit].corners_before};
      }
      begins[std::size_t{i} * angles_ + angle] = begin;
      ends[std::size_t{i} * angles_ + angle] = begin + count;
      listed[ordinate] += count;
    }
    corners_before_.push_back(corners);
    corners += stage.corners;
  }
  visits_ = exec::Array(visits);
  begins_ = exec::Array(begins);
  ends_ = exec::Array(ends);
}

std::size_t SweepKernels::bytes(Domain const& domain, Schedule const& schedule,
                                BatchPlan const& plan) {
  if (!sweeps_slices(domain, schedule, plan)) return 0;
  return 2 * (sizeof(ListedVisit) * schedule.visits.size() +
              sizeof(std::uint32_t) * count_bounds(schedule, plan));
}

void SweepKernels::sweep_slice(BatchSweep const& sweep, SweepPlan::Slice const& slice) const {
  sweep_slice_by_corner(
      sweep, {visits_.data(), begins_.data() + slice.first_stage * angles_,
              ends_.data() + (slice.end_stage - 1) * angles_, corners_before_[slice.first_stage]});
}

void SweepKernels::sweep_stage(BatchSweep const& sweep, StageView const& stage) const {
  if (sweep.state.domain.reduced_zones.size > 0) {
    sweep_reduced_stage(sweep, stage);
  } else if (std::size_t{stage.visits} * sweep.batch.groups <= most_tasks_by_corner_) {
    sweep_stage_by_corner(sweep, stage);
  } else {
    radiation::sweep_stage(sweep, stage);
  }
}

}  // namespace fluence::radiation
