#pragma once

#include <array>
#include <optional>

#include "parallel/world.hpp"
#include "transport/source/sources.hpp"
#include "transport/stepping/stepper.hpp"
#include "transport/tally/tallies.hpp"

namespace fluence::transport {

/// Weighted totals in MeV. A particle counts as its Particle::available_energy.
struct EnergyBalance {
  double source = 0;
  double deposited = 0;
  double escaped = 0;
  double killed = 0;
  double neutrinos = 0;       ///< from the decays of muons
  double nuclear = 0;         ///< all that the capture of muons by nuclei releases
  double roulette = 0;        ///< see TallyLayout::roulette_energy; its expectation is 0
  double magnitude = source;  ///< of the source, with negative weights taken as positive

  double accounted() const { return deposited + escaped + killed + neutrinos + nuclear + roulette; }
  double relative_error() const {
    return accounted() == source ? 0 : (accounted() - source) / magnitude;
  }
};

/// The ways in which a track is killed, each with the index of its count.
inline constexpr std::array<std::pair<char const*, std::uint32_t>, 3> killing_fates{
    {{"looping", TallyLayout::looping_tracks},
     {"stuck", TallyLayout::stuck_tracks},
     {"lost", TallyLayout::lost_tracks}}};

struct Results {
  Tallies tallies;
  Counters counters;
  std::vector<FailedTrack> failures;     ///< of the first few primaries that had any
  std::optional<double> primary_energy;  ///< of each, if known: a product rounds less than a sum
  std::vector<std::int64_t> rank_primaries = {};  ///< what each started, since the last restart

  EnergyBalance balance() const;

  /// Those of the event files, and those in the tails of the beams.
  SkippedParticles skipped(Sources const& sources) const;

  /// Throws std::runtime_error if a tally overflowed or energy went missing.
  void verify() const;
};

/// Adds the results of all ranks into those of the root.
void combine(parallel::World const& world, Results& results);

}  // namespace fluence::transport
