#include "radiation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/host_memory.hpp"
#include "core/log.hpp"
#include "radiation/diagnostics/emitters.hpp"

namespace fluence::radiation {

Simulation::Simulation(parallel::World const& world, Model const& model, MemoryPlan const& plan,
                       exec::Profile& profile)
    : world_(world),
      model_(model),
      plan_(plan),
      profile_(profile),
      stepper_(world, model, plan.batches, plan.history, profile),
      coverage_(model.problem, model.domain, world),
      recorder_(world, model),
      heating_(model.problem.output.heating ? model.domain.zone_count() : 0) {
  if (model.problem.time)
    integrator_.emplace(world, model, stepper_, model.problem.output.snapshots);
  profile.reserve_events();
}

void Simulation::declare_phases() const {
  for (char const* phase :
       {"opacity", "temperature", "acceleration", "convergence", "exchange", "sweep"}) {
    profile_.declare(phase);
  }
  if (plan_.batches.streamed) {
    for (char const* phase : AngularFlux::phases) profile_.declare(phase);
  }
}

void Simulation::print_notes() const {
  std::string const mirrors = describe_mirrors(model_, world_);
  if (world_.is_root()) log_note(mirrors + describe_overrun(model_, plan_));
}

Results Simulation::run(Progress* progress, io::Checkpointer& checkpointer) {
  declare_phases();
  print_notes();
  if (!is_restored_) {
    stepper_.start();
    if (controls_error()) integrator_->estimator->start();
    results_.initial_material_energy = stepper_.totals().material_energy;
    results_.initial_radiation_energy = stepper_.totals().radiation_energy;
  }
  step_began_ = std::chrono::steady_clock::now();
  auto const pause = [&] {
    bool const is_wanted = saves_for_extension_ && integrator_ && controller().depends_on_end();
    std::optional<InputError> const gap = find_gap();
    if (checkpointer.due() == io::Due::no && !is_wanted && !gap) return;
    if (is_wanted) saves_for_extension_ = false;
    checkpointer.write([&](io::CheckpointWriter& checkpoint) { save(checkpoint); });
    if (gap) throw InputError(*gap);
  };
  integrator_ ? run_in_time(progress, pause) : solve_steady(pause);
  if (std::optional<InputError> const gap = find_gap()) throw InputError(*gap);

  results_.last = take_snapshot(results_.history.back().time);
  if (integrator_) {
    results_.retries = integrator_->retries;
    results_.rejections = integrator_->rejections;
  }
  results_.series = recorder_.series();
  survey_mesh();
  results_.diffusion_iterations = stepper_.diffusion_iterations();
  results_.ranks = gather_ranks();
  return std::move(results_);
}

void Simulation::solve_steady(Pause const& pause) {
  Stepper::Attempt const solve = stepper_.converge(0, 0, pause);
  if (!solve.converged) {
    throw parallel::SharedFailure(fmt::format("the steady solve {}; {}",
                                              describe_failure(solve, model_.problem.convergence),
                                              remedy_for(solve)));
  }
  record(stepper_.finish(0));
  if (model_.problem.output.heating) heating_ = steady_heating(model_, stepper_);
}

void Simulation::run_in_time(Progress* progress, Pause const& pause) {
  std::vector<double> const& snapshots = model_.problem.output.snapshots;
  StepController const& controller = integrator_->controller;
  while (true) {
    if (results_.snapshots.size() < snapshots.size() &&
        snapshots[results_.snapshots.size()] <= controller.now()) {
      results_.snapshots.push_back(take_snapshot(controller.now()));
    }
    if (controller.has_ended()) return;
    try_step(pause);
    if (progress != nullptr && progress->is_due()) progress->show(fraction_done());
  }
}

void Simulation::try_step(Pause const& pause) {
  std::vector<ZoneMeans> before;
  if (!heating_.empty()) before = stepper_.zones();
  std::optional<StepRecord> const step = integrator_->try_step(pause);
  if (!step) return;
  record(*step);
  for (std::size_t z = 0; z < before.size(); ++z) {
    heating_[z] = (stepper_.zones()[z].material_energy - before[z].material_energy) / step->step;
  }
}

double Simulation::step_seconds() const {
  return earlier_seconds_ +
         std::chrono::duration<double>(std::chrono::steady_clock::now() - step_began_).count();
}

/// The sweeps and the time of failed attempts count towards the step that follows them.
void Simulation::record(StepRecord step) {
  add_coverage(step.step);
  step.seconds = step_seconds();
  step.iterations = stepper_.sweeps() - std::exchange(results_.sweeps, stepper_.sweeps());
  step.time = integrator_ ? controller().now() : 0;
  ++results_.steps;
  recorder_.add_step(results_.history.size(), step, stepper_);
  row_ = joined(row_, step);
  if (!integrator_ || controller().has_ended_row()) {
    results_.history.push_back(std::exchange(row_, {}));
    recorder_.end_row(stepper_.zones());
  }
  step_began_ = std::chrono::steady_clock::now();
  earlier_seconds_ = 0;
}

Fields Simulation::take_snapshot(double time) {
  Fields fields{time, {}, {}, {}};
  fields.temperature.reserve(stepper_.zones().size());
  fields.radiation_energy.reserve(stepper_.zones().size());
  for (ZoneMeans const& zone : stepper_.zones()) {
    fields.temperature.push_back(zone.temperature);
    fields.radiation_energy.push_back(zone.radiation_energy);
  }
  if (model_.problem.output.spectra) fields.spectrum = stepper_.spectra();
  recorder_.add_views(time, stepper_);
  if (model_.problem.output.flux) fields.flux = stepper_.radiative_flux();
  fields.heating = heating_;
  return fields;
}

/// Finds what the results say of the whole mesh, since no rank holds it.
void Simulation::survey_mesh() {
  Problem const& problem = model_.problem;
  std::array extremes{-infinity, -infinity};
  for (double const temperature : results_.last.temperature) {
    extremes = {max(extremes[0], -temperature), max(extremes[1], temperature)};
  }
  world_.largest(extremes);
  results_.coldest = -extremes[0];
  results_.hottest = extremes[1];

  std::array<double, 1> prisms{};
  for (std::uint32_t const z : model_.domain.mesh_zones) {
    if (problem.mesh.zones[z].shape == Shape::prism) ++prisms[0];
  }
  world_.sum(prisms);
  results_.prisms = prisms[0];
  results_.unknowns = problem.share.whole.corners * problem.angles() * problem.groups();
}

std::vector<RankRecord> Simulation::gather_ranks() const {
  std::vector<RankRecord> ranks(world_.size());
  auto const gather = [&](auto RankRecord::*field, std::size_t value) {
    std::vector<double> const values = world_.gather(value);
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      ranks[rank].*field = static_cast<std::size_t>(values[rank]);
    }
  };
  gather(&RankRecord::zones, model_.domain.zone_count());
  gather(&RankRecord::streamed, plan_.batches.streamed ? 1 : 0);
  gather(&RankRecord::streamed_passes, stepper_.streamed_passes());
  gather(&RankRecord::batch_angles, plan_.batches.angles);
  gather(&RankRecord::batch_groups, plan_.batches.groups);
  gather(&RankRecord::angular_flux_bytes, plan_.flux_bytes);
  gather(&RankRecord::resident_flux_bytes, stepper_.flux_shares()[AngularFlux::resident]);
  gather(&RankRecord::pinned_flux_bytes, stepper_.flux_shares()[AngularFlux::pinned]);
  gather(&RankRecord::spilled_flux_bytes, stepper_.flux_shares()[AngularFlux::spilled]);
  gather(&RankRecord::gpu_least_bytes, plan_.least_device_bytes);
  gather(&RankRecord::gpu_predicted_bytes, plan_.device_bytes);
  gather(&RankRecord::gpu_peak_bytes, exec::peak_buffer_bytes());
  gather(&RankRecord::host_predicted_bytes, plan_.host_bytes);
  gather(&RankRecord::host_peak_bytes, peak_host_bytes());
  return ranks;
}

}  // namespace fluence::radiation
