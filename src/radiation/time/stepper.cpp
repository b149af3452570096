#include "radiation/time/stepper.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <utility>

#include "radiation/model/shared_fault.hpp"
#include "radiation/state/vectors.hpp"
#include "radiation/temperature/matter.hpp"

namespace fluence::radiation {

Stepper::Stepper(parallel::World const& world, Model const& model, BatchPlan const& batches,
                 int history, exec::Profile& profile)
    : model_(model),
      profile_(profile),
      state_(world, model.problem, model.domain, model.schedule.cuts.size()),
      sweeper_(state_, model.problem, model.domain, model.schedule, batches, profile),
      mixer_(state_, history),
      monitor_(state_, sweeper_.cuts()),
      conditions_(model, state_),
      extrapolator_(state_, controls_error()) {
  if (model.problem.has_compton()) compton_.emplace(state_, model.problem, model.domain);
  if (model.problem.convergence.accelerate) {
    accelerator_.emplace(state_, model.domain, sweeper_.cuts(), model.extent);
  }
}

void Stepper::start() {
  auto const set = [&](double MatterState::*temperature) {
    std::vector<double> values;
    values.reserve(model_.domain.zone_count());
    for (std::uint32_t const z : model_.domain.mesh_zones) {
      values.push_back(model_.problem.state_of(z).*temperature);
    }
    set_temperatures(state_.view(), values);
  };
  set(&MatterState::radiation_temperature);
  set_equilibrium_flux(state_.view());
  set(&MatterState::temperature);
  sweeper_.guess_inflow();
  totals_ = monitor_.survey();
  zones_ = monitor_.zone_means();
  // Otherwise the first step's sources stand in for the old flux, material by material.
  if (model_.problem.time && model_.problem.varies_by_zone) {
    sweeper_.store_isotropic(light_speed * monitor_.peaks().radiation_energy);
  }
}

void Stepper::save(ArchiveWriter const& archive) {
  StateView const& state = state_.view();
  archive.file().write_value("step/attempt", attempt_);
  archive.file().write_value("step/totals", totals_);
  archive.file().write_value("step/diffusion_iterations", diffusion_iterations());
  archive.write("step/zones", Per::zone, 1, zones_.data());
  archive.write("step/temperature", Per::corner, 1, state.old_temperature.data);
  archive.write("step/scalar_flux", Per::corner, state.groups, state.flux.data);
  archive.write("step/inflow", Per::lagged, state.groups, state.lagged_of(state.flux).data);
  sweeper_.save(archive);
  extrapolator_.save(archive);
  iteration_error_.save(archive.file());
}

void Stepper::restore(ArchiveReader const& archive) {
  StateView const& state = state_.view();
  attempt_ = archive.file().read_value<Attempt>("step/attempt");
  totals_ = archive.file().read_value<Totals>("step/totals");
  earlier_iterations_ = archive.file().read_value<std::uint64_t>("step/diffusion_iterations");
  zones_.resize(state.domain.zone_count);
  archive.read("step/zones", Per::zone, 1, zones_.data());
  archive.read("step/temperature", Per::corner, 1, state.temperature.data);
  archive.read("step/scalar_flux", Per::corner, state.groups, state.flux.data);
  sweeper_.guess_inflow();
  archive.read("step/inflow", Per::lagged, state.groups, state.lagged_of(state.flux).data);
  sweeper_.restore(archive);
  extrapolator_.restore(archive);
  keeps_guess_ = true;
  iteration_error_.restore(archive.file());
  exec::upload(monitor_.means(), zones_);  // from which the step takes its opacities
}

Stepper::Attempt Stepper::converge(double start, double end, std::function<void()> const& pause) {
  begin(start, end);
  iterate(pause);
  Attempt const attempt = std::exchange(attempt_, {});
  if (attempt.converged) {
    update_source();
    end_matter();
  } else {
    // The stored angular flux is as it was. The scalar flux is only a first guess.
    restore_matter(state_.view());
    mixer_.restart();
    set_equilibrium_flux(state_.view());
    sweeper_.guess_inflow();
    keeps_guess_ = true;
    monitor_.survey();  // the next attempt takes its opacities from the means
  }
  return attempt;
}

void Stepper::end_matter() {
  if (controls_error()) {
    exec::DeviceRange const range(profile_, "opacity");
    monitor_.survey();
    opacity_mismatch_ = conditions_.opacities().mismatch(state_.view(), monitor_.means());
  }
  exec::DeviceRange const range(profile_, "temperature");
  limiter_.limit_matter(extrapolator_.end_matter());
}

void Stepper::reject() { restore_matter(state_.view()); }

void Stepper::set_opacities(StateView const& state) {
  if (!expected_.empty()) exec::upload(monitor_.means(), expected_);
  check_together(state_.world(), [&] { conditions_.set_opacities(state, monitor_.means()); });
}

void Stepper::begin(double start, double end) {
  state_.set_step(extrapolator_.set_step(end - start));
  {
    exec::DeviceRange const range(profile_, "opacity");
    set_opacities(state_.view());
    if (accelerator_) accelerator_->begin_step(conditions_.scattering_shares());
    power_ = conditions_.set_drive(start, end, !sweeper_.has_stored());
    keep_matter(state_.view());
    extrapolator_.start_matter();
    if (!std::exchange(keeps_guess_, false)) extrapolator_.guess_flux();
  }
  if (start == end && power_.source + power_.inflow + monitor_.measure_emission() == 0) {
    exec::clear(state_.view().flux);  // no relative tolerance would be met on the way to darkness
  }
  mixer_.begin_step();
  if (!sweeper_.must_carry()) return;
  exec::DeviceRange const range(profile_, "sweep");
  sweeper_.carry();
}

void Stepper::update_source() {
  exec::DeviceRange const range(profile_, "temperature");
  if (compton_) compton_->update();
  update_emission(state_.view(), extrapolator_.flux());
}

void Stepper::iterate(std::function<void()> const& pause) {
  Convergence const& settings = model_.problem.convergence;
  Attempt& attempt = attempt_;
  while (attempt.sweeps < settings.max_sweeps && !attempt.converged) {
    pause();
    update_source();
    {
      exec::DeviceRange const range(profile_, "sweep");
      sweeper_.sweep();
    }
    ++attempt.sweeps;
    {
      exec::DeviceRange const range(profile_, "convergence");
      monitor_.measure_sweep();
    }
    if (compton_) {
      exec::DeviceRange const range(profile_, "acceleration");
      compton_->filter_change(sweeper_.cuts());
    }
    if (accelerator_) {
      exec::DeviceRange const range(profile_, "acceleration");
      accelerator_->correct(attempt.sweeps == 1 || attempt.change > 0.1);
      if (compton_ && !compton_->smooth_change(sweeper_.cuts())) mixer_.restart();
      monitor_.measure_residual(settings.tolerance);
      mixer_.mix(attempt.change > 0.1);
    }
    exec::DeviceRange const range(profile_, "convergence");
    IterationMeasures const now = monitor_.measure_change(settings.tolerance);
    double const scale = energy_scale(now.totals);
    attempt.imbalance = std::abs(now.imbalance) / scale;
    attempt.change = now.change;
    if (!attempt.is_finite()) break;
    // The contrast takes time to fetch, and only matters near the end.
    bool const is_near = accelerator_ && now.change <= settings.tolerance;
    iteration_error_.add(accelerator_ ? now.residual : now.change, now.change,
                         is_near ? accelerator_->contrast() : 1);

    // The last sweep takes this change too, so its own imbalance needs a margin. That is smaller
    // still, unless the change moves an opaque corner onto the floor or off it.
    double const allowed = settings.tolerance / 4;
    attempt.converged =
        iteration_error_.estimate() <= settings.tolerance && attempt.imbalance <= allowed;
    double const floor = attempt.converged ? total_floor_energy() : 0;
    take_change();
    if (attempt.converged) {
      attempt.converged =
          std::abs(total_floor_energy() - floor) <= allowed * scale * state_.view().step;
    }
  }
  if (attempt.is_finite()) attempt.change = iteration_error_.estimate();
  iteration_error_.end_step();
}

void Stepper::take_change() const {
  add_scaled("take_change", state_.view().flux, state_.view().change);
}

double Stepper::total_floor_energy() const {
  std::array energy{state_.view().step > 0 ? floor_energy(state_.view()) : 0};
  state_.world().sum(energy);
  return energy[0];
}

/// The power against which an imbalance is measured.
double Stepper::energy_scale(Totals const& now) const {
  double const step = extrapolator_.step();
  double const held = max(totals_.material_energy + totals_.radiation_energy,
                          now.material_energy + now.radiation_energy);
  double const put_in = power_.source + power_.inflow;
  return max(step > 0 ? max(held / step, put_in) : put_in + now.emission, 1e-300);
}

std::vector<ZoneMeans> Stepper::preview() {
  exec::DeviceRange const range(profile_, "convergence");
  monitor_.survey(extrapolator_.flux());
  return monitor_.zone_means();
}

StepRecord Stepper::finish(double next_step) {
  std::optional<StateView> const next = sweeper_.look_ahead(extrapolator_.next_solve(next_step));
  if (next) {  // the temperatures are final, and so the next opacities are known
    exec::DeviceRange const range(profile_, "opacity");
    monitor_.survey();
    set_opacities(*next);
  }
  {
    exec::DeviceRange const range(profile_, "sweep");
    sweeper_.sweep_last(light_speed * monitor_.peaks().radiation_energy, extrapolator_.flux(),
                        next);
  }
  exec::DeviceRange const range(profile_, "convergence");
  double const step = extrapolator_.step();
  double const duration = step > 0 ? step : 1;
  leakage_ = sweeper_.leakage();
  std::array outflow{duration * std::accumulate(leakage_.begin(), leakage_.end(), 0.0)};
  state_.world().sum(outflow);
  take_change();
  extrapolator_.end_flux();
  PositivityLimiter::Remainder const remainder = limiter_.limit_radiation();
  sweeper_.scale_stored(remainder.flux_factor);
  extrapolator_.scale_flux(remainder.flux_factor);
  Totals const now = monitor_.survey();
  zones_ = monitor_.zone_means();

  StepRecord record{.step = step,
                    .material_energy = now.material_energy,
                    .radiation_energy = now.radiation_energy,
                    .source_energy = duration * power_.source,
                    .inflow_energy = duration * power_.inflow,
                    .outflow_energy = outflow[0] - remainder.excess_outflow};
  double const gained = step > 0 ? (now.material_energy - totals_.material_energy) +
                                       (now.radiation_energy - totals_.radiation_energy)
                                 : now.absorption - now.emission;
  double const given = record.source_energy + record.inflow_energy - record.outflow_energy;
  record.energy_error = std::abs(gained - given) / (duration * energy_scale(now));
  // Every zone's temperature and flux are in this sum, and all ranks have the same.
  if (!std::isfinite(now.material_energy + now.radiation_energy + given)) {
    throw parallel::SharedFailure(
        fmt::format("the energy in the mesh is no longer a finite number; {}", check_magnitudes));
  }
  if (step > 0) check_together(state_.world(), [&] { conditions_.check_temperatures(zones_); });
  if (compton_) conditions_.check_held_back(compton_->held_back_heating());
  totals_ = now;
  return record;
}

std::vector<Opacity> Stepper::present_opacities() {
  StateView state = state_.view();
  if (model_.problem.time && state.step == 0) state.set_step(model_.problem.time->step);
  conditions_.set_opacities(state, monitor_.means());
  return exec::download(state_.view().opacity);
}

std::vector<double> Stepper::radiative_flux() {
  if (!model_.problem.time) update_source();
  return sweeper_.radiative_flux(model_.problem.quadrature,
                                 dimensions_of(model_.problem.mesh.geometry));
}

}  // namespace fluence::radiation
