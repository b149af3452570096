#include "radiation/time/integrator.hpp"

#include <fmt/format.h>

#include <array>

#include "core/log.hpp"
#include "radiation/time/zone_change.hpp"

namespace fluence::radiation {
namespace {

double largest_change(std::vector<ZoneMeans> const& before, std::vector<ZoneMeans> const& after,
                      parallel::World const& world) {
  std::array<double, 1> hottest{};
  for (ZoneMeans const& zone : after) hottest[0] = max(hottest[0], higher_temperature(zone));
  world.largest(hottest);
  std::array<double, 1> change{};
  for (std::size_t z = 0; z < after.size() && hottest[0] > 0; ++z) {
    change[0] = max(change[0], relative_change(before[z], after[z], hottest[0]));
  }
  world.largest(change);
  return change[0];
}

}  // namespace

TimeIntegrator::TimeIntegrator(parallel::World const& world, Model const& model, Stepper& stepper,
                               std::vector<double> const& snapshots)
    : controller(*model.problem.time, snapshots),
      world_(world),
      problem_(model.problem),
      stepper_(stepper) {
  if (problem_.time->controls_error()) estimator.emplace(world, model, stepper);
}

std::optional<StepRecord> TimeIntegrator::try_step(std::function<void()> const& pause) {
  TimeControl const& time = *problem_.time;
  Interval const step{controller.now(), controller.next()};
  if (step.end <= step.start) {
    throw parallel::SharedFailure(
        fmt::format("at {:g} ns the time step has shrunk to nothing; raise {}", step.start,
                    time.adapts && !estimator ? "time.max_change" : "convergence.max_sweeps"));
  }
  expect_next_step();
  Stepper::Attempt const attempt = stepper_.converge(step.start, step.end, pause);
  if (!attempt.converged) {
    retry(attempt);
    return std::nullopt;
  }

  std::vector<ZoneMeans> after;
  if (estimator || time.adapts) after = stepper_.preview();
  StepError error;
  if (estimator) {
    error = estimator->estimate(step, after);
    if (controller.rejects(error)) {
      ++rejections;
      stepper_.reject();
      return std::nullopt;
    }
    estimator->accept(step.end - step.start, controller.is_at_sliver(), after);
  }
  failures = 0;
  bool const limits_change = time.adapts && time.max_change < infinity;
  controller.advance(limits_change ? largest_change(stepper_.zones(), after, world_) : 0, error);
  if (controller.has_ended()) return stepper_.finish(0);
  expect_next_step();
  return stepper_.finish(controller.next() - controller.now());
}

void TimeIntegrator::expect_next_step() {
  if (estimator) stepper_.expect(estimator->predict(controller.next() - controller.now()));
}

void TimeIntegrator::retry(Stepper::Attempt const& failed) {
  std::string const failure =
      fmt::format("the step of {:g} ns from {:g} ns {}", controller.next() - controller.now(),
                  controller.now(), describe_failure(failed, problem_.convergence));
  if (++failures > problem_.convergence.retries) {
    throw parallel::SharedFailure(
        fmt::format("{}; use shorter steps, or {}", failure, remedy_for(failed)));
  }
  if (world_.is_root()) log_warning(failure + "; trying half of it");
  ++retries;
  controller.halve();
}

std::string describe_failure(Stepper::Attempt const& attempt, Convergence const& settings) {
  if (!attempt.is_finite()) {
    return fmt::format("gave numbers that are not finite in sweep {}", attempt.sweeps);
  }
  return fmt::format(
      "did not converge in {} sweeps: its error was about {:.2g} and its energy error {:.2g}, "
      "against a tolerance of {:g}",
      attempt.sweeps, attempt.change, attempt.imbalance, settings.tolerance);
}

char const* remedy_for(Stepper::Attempt const& failed) {
  return failed.is_finite() ? "raise convergence.max_sweeps or convergence.tolerance"
                            : check_magnitudes;
}

}  // namespace fluence::radiation
