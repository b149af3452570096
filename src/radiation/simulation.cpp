#include "radiation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/host_memory.hpp"
#include "radiation/clock.hpp"

namespace fluence::radiation {

Simulation::Simulation(parallel::World const& world, Model const& model, MemoryPlan const& plan,
                       exec::Profile& profile)
    : world_(world),
      model_(model),
      plan_(plan),
      profile_(profile),
      stepper_(world, model, plan, profile) {
  profile.reserve_events();
}

Results Simulation::run(Progress* progress) {
  for (char const* phase :
       {"opacity", "temperature", "acceleration", "convergence", "exchange", "sweep"}) {
    profile_.declare(phase);
  }
  if (plan_.batches.streamed) {
    for (char const* phase : AngularFlux::phases) profile_.declare(phase);
  }
  std::array<double, 1> diffuse{1.0 * model_.domain.diffuse_count};
  world_.sum(diffuse);
  if (diffuse[0] > 0 && world_.is_root()) {
    fmt::print("Note: {} reflecting corner faces have no mirror ordinates, and reflect diffusely\n",
               diffuse[0]);
  }
  if (world_.is_root()) fmt::print("{}", describe_overrun(model_, plan_));

  Results results;
  stepper_.start();
  step_began_ = std::chrono::steady_clock::now();
  results.initial_material_energy = stepper_.totals().material_energy;
  results.initial_radiation_energy = stepper_.totals().radiation_energy;
  if (model_.problem.time) {
    run_in_time(results, progress);
  } else {
    Stepper::Attempt const solve = stepper_.converge(0, 0);
    if (!solve.converged) {
      throw parallel::SharedFailure(
          fmt::format("the steady solve {}; raise convergence.max_sweeps or convergence.tolerance",
                      describe_failure(solve)));
    }
    record(stepper_.finish(0), results);
  }

  results.last = gather_fields(results.history.back().time);
  results.unknowns =
      corners_in(model_.problem.mesh) * model_.problem.quadrature.size() * model_.problem.groups();
  results.diffusion_iterations = stepper_.diffusion_iterations();
  results.ranks = gather_ranks();
  return results;
}

void Simulation::run_in_time(Results& results, Progress* progress) {
  Problem const& problem = model_.problem;
  std::vector<double> const& snapshots = problem.output.snapshots;
  Clock clock(*problem.time, snapshots);
  int failures = 0;
  while (true) {
    if (results.snapshots.size() < snapshots.size() &&
        snapshots[results.snapshots.size()] <= clock.now()) {
      results.snapshots.push_back(gather_fields(clock.now()));
    }
    if (clock.has_ended()) return;
    if (clock.next() <= clock.now()) {
      throw parallel::SharedFailure(fmt::format(
          "at {:g} ns the time step has shrunk to nothing; raise time.max_change", clock.now()));
    }

    Stepper::Attempt const step = stepper_.converge(clock.now(), clock.next());
    if (!step.converged) {
      std::string const failure =
          fmt::format("the step of {:g} ns from {:g} ns {}", clock.next() - clock.now(),
                      clock.now(), describe_failure(step));
      if (++failures > problem.convergence.retries) {
        throw parallel::SharedFailure(
            failure +
            "; use shorter steps, or raise convergence.max_sweeps or convergence.tolerance");
      }
      if (world_.is_root())
        fmt::print(stderr, "fluence: warning: {}; trying half of it\n", failure);
      ++results.retries;
      clock.halve();
      continue;
    }
    failures = 0;
    clock.advance(problem.time->adapts ? largest_change(stepper_.preview()) : 0);
    record(stepper_.finish(clock.has_ended() ? 0 : clock.next() - clock.now()), results);
    results.history.back().time = clock.now();
    if (progress != nullptr && progress->is_due()) progress->show(clock.now() / problem.time->end);
  }
}

/// The sweeps and the time of failed attempts count towards the step that follows them.
void Simulation::record(StepRecord step, Results& results) {
  auto const now = std::chrono::steady_clock::now();
  step.seconds = std::chrono::duration<double>(now - std::exchange(step_began_, now)).count();
  step.iterations = stepper_.sweeps() - std::exchange(results.sweeps, stepper_.sweeps());
  results.history.push_back(step);
}

std::string Simulation::describe_failure(Stepper::Attempt const& attempt) const {
  return fmt::format(
      "did not converge in {} sweeps: its last change was {:.2g} and its energy error {:.2g}, "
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

/// Puts the ranks' values, `width` for each of their zones, in the mesh's order on the root.
std::vector<double> Simulation::gather_zones(std::vector<double> const& values,
                                             std::size_t width) const {
  std::vector<double> const by_rank = world_.gather_to_root(values);
  if (!world_.is_root()) return {};
  std::vector<std::size_t> next(world_.size() + 1);
  for (int const owner : model_.owners) next[owner + 1] += width;
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<double> ordered;
  ordered.reserve(by_rank.size());
  for (int const owner : model_.owners) {
    for (std::size_t i = 0; i < width; ++i) ordered.push_back(by_rank[next[owner]++]);
  }
  return ordered;
}

Fields Simulation::gather_fields(double time) const {
  auto const gather = [&](double ZoneMeans::*field) {
    std::vector<double> values;
    values.reserve(stepper_.zones().size());
    for (ZoneMeans const& zone : stepper_.zones()) values.push_back(zone.*field);
    return gather_zones(values, 1);
  };
  Fields fields{time, gather(&ZoneMeans::temperature), gather(&ZoneMeans::radiation_energy), {}};
  if (model_.problem.output.spectra) {
    fields.spectrum = gather_zones(stepper_.spectra(), model_.problem.groups());
  }
  return fields;
}

std::vector<RankRecord> Simulation::gather_ranks() const {
  std::vector<RankRecord> ranks(world_.size());
  auto const gather = [&](auto RankRecord::*field, std::size_t value) {
    std::vector<double> const values = world_.gather(value);
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
      ranks[rank].*field = static_cast<std::size_t>(values[rank]);
  };
  gather(&RankRecord::zones, model_.domain.zone_count());
  gather(&RankRecord::streamed, plan_.batches.streamed ? 1 : 0);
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
