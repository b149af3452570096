#include "transport/simulation.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace fluence::transport {
namespace {

/// The host looks at the books this seldom, so that the device rarely waits for it.
constexpr int steps_between_looks = 16;

constexpr double balance_tolerance = 1e-9;

PrimaryRange share_of(std::uint64_t primaries, int rank, int ranks) {
  auto const boundary = [&](int index) {
    return static_cast<std::uint64_t>((Uint128{primaries} * index + ranks - 1) / ranks);
  };
  return {boundary(rank), boundary(rank + 1)};
}

}  // namespace

EnergyBalance Results::balance() const {
  return {counters.primaries * primary_energy, tallies.total(tallies.deposits()),
          tallies.total({TallyLayout::escaped_energy}),
          tallies.total({TallyLayout::killed_energy})};
}

void Results::verify() const {
  if (tallies.total({TallyLayout::overflows}) > 0) {
    throw std::runtime_error("a tally overflowed, or was given a value that is not a number");
  }
  double const error = balance().relative_error();
  if (!(std::fabs(error) <= balance_tolerance)) {
    throw std::runtime_error(
        fmt::format("the energy balance is out by {:.3g} of the source", error));
  }
}

Simulation::Simulation(Model const& model, int rank, int ranks, exec::Profile& profile)
    : problem_(model.problem()),
      profile_(profile),
      primaries_(share_of(problem_.primaries, rank, ranks)),
      params_(model.view(tables_)),
      stepper_(params_, problem_.stepping, problem_.rayleigh, primaries_, profile) {}

Results Simulation::run(Progress* progress) {
  exec::HostRange const range(profile_, "run");
  double const energy =
      (primaries_.end - primaries_.first) * problem_.sources.beams[0].particle.available_energy();
  do {
    for (int i = 0; i < steps_between_looks; ++i) stepper_.step();
    if (progress != nullptr && progress->is_due()) {
      progress->show(results().balance().accounted() / energy);
    }
  } while (stepper_.has_work());
  return results();
}

Results Simulation::results() const {
  return {{params_.tallies, stepper_.sums(), problem_.primaries},
          stepper_.counters(),
          params_.source.particle.available_energy()};
}

void combine(parallel::World const& world, Results& results) {
  world.sum_to_root(results.tallies.sums());
  auto& [primaries, tracks, steps] = results.counters;
  std::vector<Uint128> counts{primaries, tracks, steps};
  world.sum_to_root(counts);
  primaries = counts[0];
  tracks = counts[1];
  steps = counts[2];
}

}  // namespace fluence::transport
