#include "radiation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/host_memory.hpp"
#include "radiation/diagnostics/emitters.hpp"

namespace fluence::radiation {
namespace {

char const* remedy_for(Stepper::Attempt const& failed) {
  return failed.is_finite() ? "raise convergence.max_sweeps or convergence.tolerance"
                            : check_magnitudes;
}

}  // namespace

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
  if (model.problem.time) controller_.emplace(*model.problem.time, model.problem.output.snapshots);
  if (controller_ && model.problem.time->controls_error())
    estimator_.emplace(world, model, stepper_);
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
  if (world_.is_root()) fmt::print("{}{}", mirrors, describe_overrun(model_, plan_));
}

Results Simulation::run(Progress* progress, io::Checkpointer& checkpointer) {
  declare_phases();
  print_notes();
  if (!is_restored_) {
    stepper_.start();
    if (estimator_) estimator_->start();
    results_.initial_material_energy = stepper_.totals().material_energy;
    results_.initial_radiation_energy = stepper_.totals().radiation_energy;
  }
  step_began_ = std::chrono::steady_clock::now();
  auto const pause = [&] {
    bool const is_wanted = saves_for_extension_ && controller_ && controller_->depends_on_end();
    std::optional<InputError> const gap = find_gap();
    if (checkpointer.due() == io::Due::no && !is_wanted && !gap) return;
    if (is_wanted) saves_for_extension_ = false;
    checkpointer.write([&](io::CheckpointWriter& checkpoint) { save(checkpoint); });
    if (gap) throw InputError(*gap);
  };
  controller_ ? run_in_time(progress, pause) : solve_steady(pause);
  if (std::optional<InputError> const gap = find_gap()) throw InputError(*gap);

  results_.last = take_snapshot(results_.history.back().time);
  results_.series = recorder_.series();
  survey_mesh();
  results_.diffusion_iterations = stepper_.diffusion_iterations();
  results_.ranks = gather_ranks();
  return std::move(results_);
}

void Simulation::solve_steady(Pause const& pause) {
  Stepper::Attempt const solve = stepper_.converge(0, 0, pause);
  if (!solve.converged) {
    throw parallel::SharedFailure(
        fmt::format("the steady solve {}; {}", describe_failure(solve), remedy_for(solve)));
  }
  record(stepper_.finish(0));
  if (model_.problem.output.heating) heating_ = steady_heating(model_, stepper_);
}

void Simulation::run_in_time(Progress* progress, Pause const& pause) {
  Problem const& problem = model_.problem;
  std::vector<double> const& snapshots = problem.output.snapshots;
  StepController const& controller = *controller_;
  while (true) {
    if (results_.snapshots.size() < snapshots.size() &&
        snapshots[results_.snapshots.size()] <= controller.now()) {
      results_.snapshots.push_back(take_snapshot(controller.now()));
    }
    if (controller.has_ended()) return;
    if (controller.next() <= controller.now()) {
      throw parallel::SharedFailure(fmt::format(
          "at {:g} ns the time step has shrunk to nothing; raise {}", controller.now(),
          problem.time->adapts && !estimator_ ? "time.max_change" : "convergence.max_sweeps"));
    }
    try_step(pause);
    if (progress != nullptr && progress->is_due()) progress->show(fraction_done());
  }
}

/// Takes the controller's next step, or else leaves the controller with a shorter one.
void Simulation::try_step(Pause const& pause) {
  TimeControl const& time = *model_.problem.time;
  StepController& controller = *controller_;
  Interval const step{controller.now(), controller.next()};
  expect_next_step();
  Stepper::Attempt const attempt = stepper_.converge(step.start, step.end, pause);
  if (!attempt.converged) return retry(attempt);

  std::vector<ZoneMeans> after;
  if (estimator_ || time.adapts) after = stepper_.preview();
  StepError error;
  if (estimator_) {
    error = estimator_->estimate(step, after);
    if (controller.rejects(error)) {
      ++results_.rejections;
      return stepper_.reject();
    }
    estimator_->accept(step.end - step.start, controller.is_at_sliver(), after);
  }
  failures_ = 0;
  controller.advance(time.adapts && time.max_change < infinity ? largest_change(after) : 0, error);
  if (!controller.has_ended()) expect_next_step();
  std::vector<ZoneMeans> before;
  if (!heating_.empty()) before = stepper_.zones();
  record(stepper_.finish(controller.has_ended() ? 0 : controller.next() - controller.now()));
  for (std::size_t z = 0; z < before.size(); ++z) {
    heating_[z] =
        (stepper_.zones()[z].material_energy - before[z].material_energy) / (step.end - step.start);
  }
}

void Simulation::expect_next_step() {
  if (estimator_) stepper_.expect(estimator_->predict(controller_->next() - controller_->now()));
}

void Simulation::retry(Stepper::Attempt const& failed) {
  std::string const failure =
      fmt::format("the step of {:g} ns from {:g} ns {}", controller_->next() - controller_->now(),
                  controller_->now(), describe_failure(failed));
  if (++failures_ > model_.problem.convergence.retries) {
    throw parallel::SharedFailure(
        fmt::format("{}; use shorter steps, or {}", failure, remedy_for(failed)));
  }
  if (world_.is_root()) fmt::print(stderr, "fluence: warning: {}; trying half of it\n", failure);
  ++results_.retries;
  controller_->halve();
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
  step.time = controller_ ? controller_->now() : 0;
  ++results_.steps;
  recorder_.add_step(results_.history.size(), step, stepper_);
  row_ = joined(row_, step);
  if (!controller_ || controller_->has_ended_row()) {
    results_.history.push_back(std::exchange(row_, {}));
    recorder_.end_row(stepper_.zones());
  }
  step_began_ = std::chrono::steady_clock::now();
  earlier_seconds_ = 0;
}

std::string Simulation::describe_failure(Stepper::Attempt const& attempt) const {
  if (!attempt.is_finite()) {
    return fmt::format("gave numbers that are not finite in sweep {}", attempt.sweeps);
  }
  return fmt::format(
      "did not converge in {} sweeps: its error was about {:.2g} and its energy error {:.2g}, "
      "against a tolerance of {:g}",
      attempt.sweeps, attempt.change, attempt.imbalance, model_.problem.convergence.tolerance);
}

/// The largest change in a zone's temperature, or in that of its radiation. A zone counts as no
/// colder than half the hottest, or else a front would shrink the steps without end.
double Simulation::largest_change(std::vector<ZoneMeans> const& after) const {
  auto const temperatures = [](ZoneMeans const& zone) {
    return std::array{zone.temperature,
                      std::pow(max(zone.radiation_energy, 0.0) / radiation_constant, 0.25)};
  };
  std::array<double, 1> hottest{};
  for (ZoneMeans const& zone : after) {
    for (double const temperature : temperatures(zone)) hottest[0] = max(hottest[0], temperature);
  }
  world_.largest(hottest);

  std::array<double, 1> change{};
  for (std::size_t z = 0; z < after.size() && hottest[0] > 0; ++z) {
    auto const old = temperatures(stepper_.zones()[z]);
    auto const now = temperatures(after[z]);
    for (std::size_t i = 0; i < now.size(); ++i) {
      change[0] = max(change[0], std::abs(now[i] - old[i]) / max(now[i], 0.5 * hottest[0]));
    }
  }
  world_.largest(change);
  return change[0];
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
  results_.unknowns = problem.share.whole.corners * problem.quadrature.size() * problem.groups();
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
