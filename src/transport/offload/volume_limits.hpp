#pragma once

#include "transport/stepping/step.hpp"

namespace fluence::transport::offload {

/// The energies at which nuclear cross sections are tabulated: from 0.5 MeV, 32 in each octave.
using ReactionGrid = OctaveGrid<5, -1, 27>;

/// Russian roulette: one in `factor` of the secondaries below `energy` is tracked, with `factor`
/// times the weight. Those of a parent with a weight over 1 are spared.
struct Roulette {
  double energy = 0;
  float factor = 1;
};

/// What the host asks of the tracks in one volume, beyond the physics of its medium.
struct VolumeLimits {
  static constexpr std::uint32_t no_reactions = ~std::uint32_t{0};

  struct OfSpecies {
    double energy_cut = 0;  ///< a track that starts a step below it leaves its energy there
    Roulette roulette;

    /// Where its nuclear cross sections start in Settings::reaction_tables, which has one in 1/cm
    /// for each edge of the ReactionGrid.
    std::uint32_t reactions = no_reactions;
  };

  double time_cut = infinity;     ///< a track that starts a step after it is killed
  double photon_step = infinity;  ///< the longest; charged tracks have Medium::step_limit
  OfSpecies by_species[species_count];

  FLUENCE_FUNCTION OfSpecies const& of(Species species) const {
    return by_species[static_cast<int>(species)];
  }

  /// Cuts short a step that has just been taken, from `before` at `time` to `track`, if a limit or
  /// a nuclear reaction comes first.
  FLUENCE_FUNCTION void apply(Span<float const> reaction_tables, std::uint64_t seed,
                              Track const& before, double time, Track& track, Step& step) const {
    auto const& [direction, energy, species] = before.particle;
    if (energy > 0 && (energy < of(species).energy_cut || time > time_cut)) {
      shorten(0, before, track, step);
      step.limit = Step::Limit::energy_cut;
      if (time > time_cut) {
        step.fate = Step::Fate::late;
        return;
      }
      step.deposit = energy;
      track.particle.energy = 0;
      step.process = process_at_rest(ShowerProcesses{}, species);
      if (step.process == Process::none) step.fate = Step::Fate::stopped;
      return;
    }

    double free_path = infinity;
    if (float const sigma = cross_section(reaction_tables, before.particle); sigma > 0) {
      // The inverted seed gives other random numbers than the step had.
      free_path = length_of(Rng({~seed, 0, before.id, before.actions}).exponential(), sigma);
    }
    double const longest = is_charged(species) ? free_path : min(free_path, photon_step);
    if (longest == infinity) return;
    double const length =
        is_charged(species) ? step.length : norm(step.flight_end - before.position);
    if (length <= longest) return;
    shorten(longest / length, before, track, step);
    step.limit = Step::Limit::step_limit;
    if (longest == free_path) step.fate = Step::Fate::reacts;
  }

 private:
  FLUENCE_FUNCTION float cross_section(Span<float const> tables, Particle const& particle) const {
    std::uint32_t const first = of(particle.species).reactions;
    auto const energy = static_cast<float>(particle.energy);
    if (first == no_reactions || energy < ReactionGrid::edge(0)) return 0;
    std::uint32_t const bin = ReactionGrid::bin(energy);
    return interpolate(tables[first + bin], tables[first + bin + 1],
                       (energy - ReactionGrid::edge(bin)) * ReactionGrid::inverse_width(bin));
  }

  /// Keeps only a `part` of a step, along its chord. That is exact for a photon.
  FLUENCE_FUNCTION static void shorten(double part, Track const& before, Track& track, Step& step) {
    step.fate = Step::Fate::alive;
    step.process = Process::none;
    step.length *= part;
    step.deposit *= part;
    step.flight_end = before.position + part * (step.flight_end - before.position);
    track.position = step.flight_end;
    track.nav = before.nav;
    track.particle = before.particle;
    track.particle.energy -= step.deposit;
  }
};

}  // namespace fluence::transport::offload
