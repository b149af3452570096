#include "transport/results.hpp"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

namespace fluence::transport {
namespace {

constexpr double balance_tolerance = 1e-9;

/// Their bytes travel as doubles.
void gather_failures(parallel::World const& world, std::vector<FailedTrack>& failures) {
  constexpr std::size_t words = sizeof(FailedTrack) / sizeof(double);
  std::vector<double> packed(words * failures.size());
  for (std::size_t i = 0; i < failures.size(); ++i) {
    std::memcpy(&packed[words * i], &failures[i], sizeof(FailedTrack));
  }
  packed = world.gather_to_root(packed);
  failures.resize(packed.size() / words);
  for (std::size_t i = 0; i < failures.size(); ++i) {
    std::memcpy(static_cast<void*>(&failures[i]), &packed[words * i], sizeof(FailedTrack));
  }
  keep_first(failures);
}

}  // namespace

EnergyBalance Results::balance() const {
  using Sum = TallyLayout;
  EnergyBalance energy{
      primary_energy ? counters.primaries * *primary_energy
                     : tallies.weighted_total({Sum::source_energy}),
      tallies.weighted_total(tallies.deposits()), tallies.weighted_total({Sum::escaped_energy}),
      tallies.weighted_total({Sum::looping_energy, Sum::stuck_energy, Sum::lost_energy})};
  TallyLayout const& layout = tallies.layout();
  if (layout.has_muons) {
    energy.neutrinos = tallies.weighted_total({layout.untracked(Untracked::neutrinos)});
    energy.nuclear = tallies.weighted_total({layout.untracked(Untracked::nuclear)});
  }
  if (layout.has_roulette) energy.roulette = tallies.weighted_total({layout.roulette_energy()});
  if (!primary_energy) energy.magnitude = tallies.magnitude({Sum::source_energy});
  return energy;
}

SkippedParticles Results::skipped(Sources const& sources) const {
  SkippedParticles particles = sources.events.skipped;
  for (std::uint32_t i = 0; i < tallies.layout().species(); ++i) {
    auto const species = static_cast<Species>(i);
    for (Skipped::Reason const reason : {Skipped::Reason::position, Skipped::Reason::energy}) {
      std::uint32_t const index =
          tallies.layout().skipped(species, reason == Skipped::Reason::position);
      auto const count = static_cast<std::uint64_t>(tallies.total({index}));
      if (count == 0) continue;
      Skipped& entry = particles[{reason, pdg_code(species)}];
      entry.count += count;
      entry.energy += tallies.weighted_total({index + 1});
    }
  }
  return particles;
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

void combine(parallel::World const& world, Results& results) {
  world.sum_to_root(results.tallies.sums());
  auto& [primaries, tracks, steps] = results.counters;
  std::vector<Uint128> counts{primaries, tracks, steps};
  world.sum_to_root(counts);
  primaries = counts[0];
  tracks = counts[1];
  steps = counts[2];
  gather_failures(world, results.failures);
}

}  // namespace fluence::transport
