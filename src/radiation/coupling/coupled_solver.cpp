#include "radiation/coupling/coupled_solver.hpp"

#include <fmt/format.h>

#include "core/host_memory.hpp"
#include "core/log.hpp"
#include "radiation/coupling/zone_kernels.hpp"
#include "radiation/coverage/extension.hpp"
#include "radiation/model/shared_fault.hpp"
#include "radiation/model/size_limits.hpp"
#include "radiation/problem/phase_space.hpp"

namespace fluence::radiation {

CoupledSolver::CoupledSolver(io::Section const& input, LocalMesh const* zones,
                             SolverOptions options, parallel::World const& world)
    : world_(world),
      options_(options),
      free_host_bytes_(available_host_bytes() / world.local_size()),
      problem_(read(input, zones)),
      model_(problem_, world),
      node_exchange_(problem_.mesh, problem_.share, node_places_, world),
      matter_(problem_, model_.domain),
      euler_step_(problem_.time->step) {
  if (extend_groups(problem_, model_.domain, world)) {
    check_sizes(problem_, world);
    check_together(world, [&] { check_sizes(problem_, model_.domain, model_.schedule); });
  }
  if (std::optional<InputError> const gap = foresee_gap(problem_, model_.domain, world)) {
    throw InputError(*gap);
  }
  log_warnings(problem_.mesh.warnings);
  check_together(world, [&] { allocate(); });
  limits_ = machine_limits(model_, world, free_host_bytes_);
  build_stepper();
  profile_.reserve_events();
  stepper_->start();
  integrator_.emplace(world, model_, *stepper_, std::vector<double>{});
  if (integrator_->estimator) integrator_->estimator->start();
  coverage_.emplace(problem_, model_.domain, world);
}

Problem CoupledSolver::read(io::Section const& input, LocalMesh const* zones) {
  if (!input.has("time")) {
    throw InputError(input.where("time"), "the problem is steady, and a Solver takes time steps",
                     "give it a [time] table, or solve it with run");
  }
  if (zones == nullptr) {
    Problem problem = read_problem(input, world_);
    local_mesh_ = own_part(problem.mesh, problem.share, node_places_);
    return problem;
  }
  io::Section const mesh = input.section("mesh");
  for (std::string const& key : mesh.keys()) {
    if (key != "geometry") mesh.refuse(key, "comes with the caller's own zones", "remove it");
  }
  Geometry const geometry = read_geometry(mesh).value_or(Geometry::xyz);
  local_mesh_ = *zones;
  return read_problem(input, world_,
                      [&] { return join_meshes(*zones, geometry, world_, node_places_); });
}

void CoupledSolver::allocate() {
  std::size_t const zones = zone_count();
  std::size_t const corners = model_.domain.corner_count();
  std::size_t const groups = problem_.groups();
  input_ = exec::Array<double>(zones * groups);
  output_ = exec::Array<double>(zones * max(groups, width(Field::pressure)));
  changes_ = exec::Array<double>(max(corners, 2 * zones * groups));
  moments_ = exec::Array<FluxMoments>(zones);
  start_means_ = exec::Array<ZoneMeans>(zones);
  energy_given_ = exec::Array<double>(zones);
  momentum_given_ = exec::Array<double>(options_.sums_momentum ? 3 * zones : 0);
  forces_ = exec::Array<double>(momentum_given_.size());
  start_state_ = exec::Array<double>(corners * (1 + groups));
}

void CoupledSolver::build_stepper() {
  check_together(world_, [&] { plan_ = plan_memory(model_, world_, limits_); });
  check_together(world_,
                 [&] { stepper_.emplace(world_, model_, plan_.batches, plan_.history, profile_); });
  give_arrays();
}

void CoupledSolver::check_step(double length) const {
  check_sound();
  std::array range{length, -length};
  if (!(length >= 1e-30 && length <= 1e30)) range = {infinity, infinity};
  world_.largest(range);
  if (range[0] != -range[1]) {
    bool const is_valid = range[0] < infinity;
    throw InputError(
        {"step"},
        is_valid ? fmt::format("the ranks ask for steps from {} to {} ns", -range[1], range[0])
                 : fmt::format("the length is {:g} ns", length),
        "give every rank the same, from 1e-30 to 1e30 ns");
  }
  if (time() + length == time()) {
    throw InputError({"step"},
                     fmt::format("{:g} ns is lost in the rounding of {:g} ns", length, time()),
                     "take a longer step");
  }
  TimeControl const& control = *problem_.time;
  if (control.has_drives && time() + length > control.end * (1 + 1e-9)) {
    throw InputError({"step"},
                     fmt::format("it would end at {:g} ns, and the problem's sources and walls are "
                                 "known only until time.end, {:g} ns",
                                 time() + length, control.end),
                     "raise time.end");
  }
}

StepReport CoupledSolver::step(double length, std::function<void()> const& pause) {
  check_step(length);
  // A streamed flux looks ahead to a like step, unless the host seems likely to spoil that.
  double const end = integrator_->controller.open_row(length, !std::exchange(was_changed_, false));
  integrator_->failures = 0;
  Span<ZoneMeans> const before = start_means_.span();
  Span<ZoneMeans> const means = stepper_->device_zones();
  exec::Stream().copy(before.data, means.data, means.size);
  exec::clear(momentum_given_.span());

  std::uint64_t const earlier_sweeps = stepper_->sweeps();
  std::uint64_t substeps = 0;
  StepRecord row;
  try {
    while (time() < end) {
      StepRecord const substep = take_substep(pause);
      ++substeps;
      row = joined(row, substep);
      if (options_.sums_momentum) add_momentum(substep.step);
      add_coverage(substep.step);
    }
  } catch (...) {
    find_energy_gained(stepper_->state(), before, means, energy_given_.span());
    throw;
  }
  find_energy_gained(stepper_->state(), before, means, energy_given_.span());
  if (!integrator_->estimator) {
    euler_step_ =
        adapted_step(length, find_largest_change(stepper_->state(), before, means, world_),
                     problem_.time->adapts ? problem_.time->max_change : default_max_change);
  }
  return {substeps,
          stepper_->sweeps() - earlier_sweeps,
          row.material_energy,
          row.radiation_energy,
          row.source_energy,
          row.inflow_energy,
          row.outflow_energy,
          row.energy_error};
}

/// One that fails before its last sweep leaves the state as it was.
StepRecord CoupledSolver::take_substep(std::function<void()> const& pause) {
  StateView const& state = stepper_->state();
  double* const temperature = start_state_.data();
  double* const flux = temperature + state.temperature.size;
  exec::Stream const stream;
  stream.copy(temperature, state.temperature.data, state.temperature.size);
  stream.copy(flux, state.flux.data, state.first_lagged());
  has_moments_ = false;
  double const start = time();
  try {
    while (true) {
      if (std::optional<StepRecord> const taken = integrator_->try_step(pause)) return *taken;
    }
  } catch (...) {
    is_sound_ = time() == start;  // or else the angular flux may have been replaced
    if (!is_sound_) throw;
    stream.copy(state.temperature.data, temperature, state.temperature.size);
    stream.copy(state.flux.data, flux, state.first_lagged());
    stepper_->abandon_attempt();
    stepper_->survey();
    throw;
  }
}

/// The flows of a step are those of its stage, which lies between its start and its end.
void CoupledSolver::add_momentum(double step) {
  double const solved = stepper_->state().step;
  add_impulses(moments(), step - solved, solved, forces_.span(), momentum_given_.span());
}

/// The host answers for the range of any opacities that it gives.
void CoupledSolver::add_coverage(double step) {
  if (coverage_->is_complete() || given_.absorption) return;
  std::vector<ZoneMeans> const& zones = stepper_->zones();
  for (std::uint32_t z = 0; z < zones.size(); ++z) {
    coverage_->add_zone(z, zones[z].temperature, zones[z].opacity_temperature,
                        zones[z].radiation_energy);
  }
  coverage_->end_step(time(), step);
  bool const has_ended = time() >= problem_.time->end * (1 - 1e-9);
  if (std::optional<Shortfall> const gap = coverage_->shortfall(has_ended, has_ended ? 2 : 1)) {
    throw coverage_->fault(*gap);
  }
}

double CoupledSolver::suggested_step() const {
  TimeControl const& control = *problem_.time;
  double const step = integrator_->estimator ? integrator_->controller.wanted_step() : euler_step_;
  return control.adapts ? min(step, control.max_step) : step;
}

void CoupledSolver::set_time(double time) {
  check_sound();
  check_together(world_, [&] {
    if (time >= 0 && time <= 1e30) return;
    throw InputError({"time"}, fmt::format("it is {:g} ns", time), "keep it from 0 to 1e30 ns");
  });
  std::array range{time, -time};
  world_.largest(range);
  if (range[0] != -range[1]) throw InputError({"time"}, "the ranks differ", "give all the same");
  StepController& controller = integrator_->controller;
  controller.set({time, controller.wanted_step()}, time);
}

}  // namespace fluence::radiation
