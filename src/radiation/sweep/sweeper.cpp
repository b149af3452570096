#include "radiation/sweep/sweeper.hpp"

#include <cmath>
#include <limits>

#include "radiation/state/vectors.hpp"
#include "radiation/sweep/cell/boundary_inflow.hpp"

namespace fluence::radiation {

namespace {

/// In whole cache lines, so that what follows it starts on one.
std::size_t front_size(Schedule const& schedule, BatchPlan const& plan) {
  constexpr std::size_t line = 16;
  std::size_t const faces = std::size_t{plan.angles} * schedule.most.slots * FaceNode::per_face;
  std::size_t const size = (faces + schedule.half_angle_corners) * plan.groups;
  return (size + line - 1) / line * line;
}

std::size_t fronts_size(Schedule const& schedule, BatchPlan const& plan) {
  return (plan.carries ? 2 : 1) * front_size(schedule, plan);
}

std::size_t pool_size(Schedule const& schedule, BatchPlan const& plan) {
  std::size_t const buffers = plan.buffers * SweepPlan::slice_bytes(schedule, plan);
  return max(fronts_size(schedule, plan) + (buffers + sizeof(double) - 1) / sizeof(double),
             front_size(schedule, plan.widened()));
}

/// What a checkpoint has besides the flux.
struct SweepProgress {
  double typical = 0;
  double unit = 0;  ///< 0 if there is no flux yet
  std::uint64_t value_bytes = 0;
  std::uint64_t sweeps = 0;
  std::uint64_t streamed_passes = 0;
};

}  // namespace

Sweeper::Sweeper(State& state, Problem const& problem, Domain const& domain,
                 Schedule const& schedule, BatchPlan const& plan, exec::Profile& profile)
    : state_(state),
      plan_(plan),
      closure_(problem.sweep.closure),
      slots_(schedule.most.slots),
      schedule_view_(schedule.view(memory_)),
      boundaries_(problem, domain),
      shared_cuts_(schedule, state.view().groups),
      front_size_(front_size(schedule, plan)),
      pool_(pool_size(schedule, plan)),
      carried_(plan.carries ? state.view().flux.size : 0),
      next_opacity_(plan.carries ? state.view().opacity.size : 0),
      sweep_plan_(domain, schedule, state.view().groups, plan, profile),
      flux_(sweep_plan_.slices(), plan,
            reinterpret_cast<std::byte*>(pool_.data() + fronts_size(schedule, plan)),
            SweepPlan::slice_bytes(schedule, plan), problem.sweep.scratch, profile) {
  if (plan.wide_angles > 0) {
    wide_plan_.emplace(domain, schedule, state.view().groups, plan.widened(), profile);
  }
}

std::size_t Sweeper::table_bytes(Schedule const& schedule) {
  exec::Measurer measurer;
  schedule.view(measurer);
  return measurer.bytes;
}

std::size_t Sweeper::plan_bytes(Problem const& problem, Domain const& domain,
                                Schedule const& schedule, BatchPlan const& plan) {
  std::size_t bytes = sizeof(double) * pool_size(schedule, plan) + plan.resident_bytes +
                      DeviceSweepPlan::bytes(schedule, plan) +
                      SharedCuts::bytes(schedule, problem.groups());
  if (plan.wide_angles > 0) bytes += DeviceSweepPlan::bytes(schedule, plan.widened());
  bytes += SweepKernels::bytes(domain, schedule, plan);
  if (plan.wide_angles > 0) bytes += SweepKernels::bytes(domain, schedule, plan.widened());
  if (plan.carries) {
    bytes += sizeof(double) * flux_size(problem, domain, schedule.cuts.size()) +
             sizeof(Opacity) * domain.zone_count() * problem.groups();
  }
  return bytes;
}

void Sweeper::guess_inflow() const {
  StateView const& state = state_.view();
  exec::launch("guess_inflow", state.flux.size - state.first_lagged(), GuessInflow{state, cuts()});
}

BatchSweep Sweeper::driven_sweep(bool reads) const {
  BatchSweep sweep;
  sweep.state = state_.view();
  sweep.schedule = schedule_view_;
  sweep.closure = closure_;
  sweep.sums = sweep.state.change.data;
  sweep.wall_inflow = boundaries_.wall_inflow();
  sweep.last_plain_angle = boundaries_.last_plain_angle();
  sweep.front = pool_.data();
  sweep.slots = slots_;
  sweep.stored.is_single = is_single();
  sweep.stored.source_per_value = reads ? sweep.state.time_opacity * stored_unit_ : 0;
  return sweep;
}

BatchSweep Sweeper::carrying_sweep(StateView const& state) {
  exec::clear(carried_.span());
  carried_step_ = state.step;
  BatchSweep sweep = driven_sweep(false);
  sweep.state = state;
  sweep.is_driven = false;
  sweep.sums = carried_.data();
  sweep.front = pool_.data() + front_size_;
  sweep.stored.source_per_value = state.time_opacity * stored_unit_;
  return sweep;
}

void Sweeper::carry() {
  BatchSweep const sweep = carrying_sweep(state_.view());
  if (sweep.stored.source_per_value != 0) pass({sweep});
}

void Sweeper::sweep() {
  StateView const& state = state_.view();
  exec::clear(state.lagged_of(state.change));
  if (plan_.carries && has_stored()) add_scaled("carry", state.change, carried_.span());
  boundaries_.emit(state);
  pass({driven_sweep(!plan_.carries)});
  turn_outflow_to_inflow();
}

std::optional<StateView> Sweeper::look_ahead(double step) const {
  if (!plan_.carries || step == 0) return std::nullopt;
  StateView next = state_.view();
  next.set_step(step);
  next.opacity = next_opacity_.span();
  return next;
}

/// A power of two keeps a float's range round the flux, and changes no digit.
void Sweeper::choose_unit(double typical) {
  typical_ = typical;
  stored_unit_ = is_single() ? std::exp2(std::logb(max(typical, 1e-200))) : 1;
}

void Sweeper::sweep_last(double typical, FluxExtrapolation const& extrapolation,
                         std::optional<StateView> const& next) {
  StateView const& state = state_.view();
  exec::clear(state.lagged_of(state.change));
  BatchSweep last = driven_sweep(true);
  last.leakage = boundaries_.emit_and_count(state);
  last.stored.extrapolation = extrapolation;
  last.stored.flux_per_value = stored_unit_;
  if (plan_.value_bytes > 0) {
    choose_unit(typical);
    last.stored.value_per_flux = 1 / stored_unit_;
  }
  carried_step_ = 0;
  if (next) {
    pass({last, carrying_sweep(*next)});
  } else {
    pass({last});
  }
  turn_outflow_to_inflow();
}

void Sweeper::scale_stored(double factor) {
  if (factor == 1) return;
  // A unit of 0 would mean that no flux is stored yet.
  stored_unit_ = max(factor * stored_unit_, std::numeric_limits<double>::denorm_min());
  if (plan_.carries) scale("scale_carried", carried_.span(), factor);
}

void Sweeper::pass(std::initializer_list<BatchSweep> sweeps) {
  StoredFlux const& use = sweeps.begin()->stored;
  AngularFlux::Access const access{use.source_per_value != 0, use.value_per_flux != 0};
  if (wide_plan_ && !access.reads && !access.stores) {
    for (SweepPlan::Slice const& slice : wide_plan_->slices()) {
      wide_plan_->sweep(slice, nullptr, sweeps);
    }
  } else {
    flux_.pass(access, [&](SweepPlan::Slice const& slice, std::byte* values) {
      sweep_plan_.sweep(slice, values, sweeps);
    });
  }
  sweeps_ += sweeps.size();
}

void Sweeper::turn_outflow_to_inflow() {
  StateView const& state = state_.view();
  boundaries_.reflect(state);
  exec::launch("swap_cuts", cuts().size * state.groups, SwapCuts{state, cuts()});
  shared_cuts_.swap(state.change.data + state.cut_index(0));
  add_scaled("inflow", state.lagged_of(state.change), state.lagged_of(state.flux), -1);
}

AngleCopy Sweeper::stored_flux() {
  return {flux_, is_single(), sweep_plan_.sweep_plan(), schedule_view_.visits, state_.view()};
}

void Sweeper::copy_angle(std::uint32_t angle, AngleArray const& array, AngularFlux::Access access) {
  stored_flux()(angle, array, access);
}

void Sweeper::store_isotropic(double typical) {
  choose_unit(typical);
  StateView const& state = state_.view();
  for (std::uint32_t angle = 0; angle < state.ordinates.size; ++angle) {
    copy_angle(angle, {state.flux.data, false, 1 / (four_pi * stored_unit_)}, {.stores = true});
  }
}

void Sweeper::save(ArchiveWriter const& archive) {
  archive.file().write_value(
      "sweep/progress",
      SweepProgress{typical_, stored_unit_, plan_.value_bytes, sweeps_, streamed_passes()});
  if (!has_stored()) return;
  StateView const& state = state_.view();
  auto const write = [&]<class Real>(Real* array) {
    archive.write_arrays<Real>("sweep/angular_flux", Per::corner, state.groups,
                               state.ordinates.size, [&](std::size_t angle) {
                                 copy_angle(angle, {array, is_single()}, {.reads = true});
                                 return array;
                               });
  };
  is_single() ? write(reinterpret_cast<float*>(state.change.data)) : write(state.change.data);
}

void Sweeper::restore(ArchiveReader const& archive) {
  auto const saved = archive.file().read_value<SweepProgress>("sweep/progress");
  sweeps_ = saved.sweeps;
  earlier_passes_ = saved.streamed_passes;
  if (saved.unit == 0) return;
  choose_unit(saved.typical);
  StateView const& state = state_.view();
  bool const was_single = saved.value_bytes == sizeof(float);
  auto const read = [&](auto* array) {
    for (std::uint32_t angle = 0; angle < state.ordinates.size; ++angle) {
      archive.read_angle("sweep/angular_flux", state.groups, array, angle);
      copy_angle(angle, {array, was_single, saved.unit / stored_unit_}, {.stores = true});
    }
  };
  was_single ? read(reinterpret_cast<float*>(state.change.data)) : read(state.change.data);
}

}  // namespace fluence::radiation
