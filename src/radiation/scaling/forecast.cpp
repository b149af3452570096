#include "radiation/scaling/forecast.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "radiation/scaling/simulated_acceleration.hpp"
#include "radiation/scaling/simulated_sweep.hpp"

namespace fluence::radiation {
namespace {

/// With no messages, a stage is a hyperplane.
double step_on_one_rank(Model const& model, SimulatedRanks const& one, StepProfile const& profile) {
  Problem const& problem = model.problem;
  double const values = one.most_corners() * problem.groups();
  double const sweep = one.refinement * model.schedule.most.levels * profile.machine.stage +
                       values * problem.quadrature.size() / profile.machine.sweep_rate;
  return profile.sweeps * sweep + values * profile.rest;
}

std::string describe_assumptions(ForecastRequest const& request, StepProfile const& profile) {
  parallel::Network const& network = profile.machine.network;
  return fmt::format(
      "Simulated {} scaling, with the angular flux resident and rank boundaries pipelined\n"
      "  {:<16}{:.3g} sweeps and {:.3g} diffusion iterations a step, and the times of {}\n"
      "  {:<16}{:g} us and {:g} GB/s for each rank\n",
      request.zones_per_rank ? "weak" : "strong", "Work", profile.sweeps,
      profile.diffusion_iterations, request.timings.empty() ? "an H100" : request.timings.string(),
      "Network", 1e6 * network.latency, 1e-9 * network.bandwidth);
}

}  // namespace

std::string forecast_scaling(Model const& model, ForecastRequest const& request) {
  Problem const& problem = model.problem;
  double const zones = problem.share.whole.zones;
  if (std::ranges::max(request.ranks) > zones) {
    throw InputError({"--ranks"}, fmt::format("the mesh has only {} zones to share", zones),
                     "simulate fewer ranks, or a finer mesh");
  }
  StepProfile profile;
  SimulatedRanks const one(problem, 1, request.zones_per_rank, profile.machine);
  if (!request.timings.empty()) profile = read_step_profile(request.timings, model, one.dimensions);
  profile.machine.network = request.network.value_or(profile.machine.network);
  double const ideal = step_on_one_rank(model, one, profile);
  SweepDependencies const dependencies(problem);
  double const coarsening = coarsening_factor(problem.mesh, problem.share);

  constexpr char const* columns = "{:>7}{:>11}{:>12}{:>8}{:>8}{:>10}{:>11}{:>8}{:>11}{:>12}\n";
  std::string text = describe_assumptions(request, profile) +
                     fmt::format(columns, "Ranks", "Grid", "Most zones", "Faces", "Stages",
                                 "Messages", "Sweep (s)", "Levels", "Step (s)", "Efficiency");
  for (int const count : request.ranks) {
    SimulatedRanks const ranks(problem, count, request.zones_per_rank, profile.machine);
    SimulatedSweep const sweep = simulate_sweep(problem, dependencies, ranks, profile.machine);
    SimulatedAcceleration const rest = simulate_acceleration(problem, ranks, profile, coarsening);
    double const step = profile.sweeps * sweep.seconds + rest.seconds +
                        ranks.most_corners() * problem.groups() * profile.rest;
    text += fmt::format(
        columns, count, fmt::format("{}x{}x{}", ranks.grid[0], ranks.grid[1], ranks.grid[2]),
        std::llround(ranks.most_corners() * zones / problem.share.whole.corners),
        std::llround(ranks.most_shared_faces()), sweep.stages, sweep.messages,
        fmt::format("{:.4g}", sweep.seconds), rest.levels, fmt::format("{:.4g}", step),
        fmt::format("{:.1f}%", 100 * ideal / step / (request.zones_per_rank ? 1 : count)));
  }
  return text;
}

}  // namespace fluence::radiation
