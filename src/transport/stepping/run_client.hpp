#pragma once

#include <type_traits>

#include "transport/stepping/emitting_step.hpp"
#include "transport/stepping/pool_view.hpp"
#include "transport/stepping/run_actions.hpp"
#include "transport/stepping/step_scorer.hpp"
#include "transport/tally/bin_surfaces.hpp"

/// The standalone run as a client of the track pool: primaries come from its sources, and steps go
/// to its tallies.
namespace fluence::transport {

struct RunView : PoolView {
  RunScores scores;

  FLUENCE_FUNCTION Scorer scorer_for(std::uint64_t primary, double weight) const {
    return {params.tallies, scores.sums, params.source.trial_of(primary),
            params.source.weight_of(primary) * weight};
  }

  FLUENCE_FUNCTION void record(EmittingStep const& step) const {
    exec::append(scores.emitting_steps, &state.counters->recorded.value) = step;
  }
};

/// Launches the kernel of muons; see AdvanceMuons.
void advance_muons(char const* name, exec::DeviceCount count, RunView const& run);

/// Unless it `Locates` primaries, they all start at Params::source_nav, and it needs no navigator.
template <bool Locates, SolidSet Known = SolidSet::boxes>
struct PrimarySource : RunView {
  FLUENCE_FUNCTION NewTrack make_primary(std::uint64_t index) const {
    Primary const primary = params.source.template primary<Known, !Locates>(index, params.seed);
    Track track{primary.particle, primary.position, params.source_nav, index};
    if constexpr (Locates) track.nav = params.navigator<Known>().locate(track.position);
    Particle& particle = track.particle;
    Scorer const scorer = scorer_for(index, primary.weight);
    Beam const* const light =
        params.has_light() ? params.source.optical_beam(index, params.seed) : nullptr;
    if (light == nullptr && track.nav.in_world() &&
        is_transportable(particle.energy, particle.species)) {
      scorer.add(TallyLayout::source_energy, particle.available_energy());
    } else {
      // The slot is taken already. An electron at rest gives it back in one step.
      if (primary.exists() && light != nullptr) {
        record(source_photon(track, primary, light->polarisation));
      } else if (primary.exists()) {
        scorer.count(params.tallies.skipped(particle.species, !track.nav.in_world()),
                     particle.energy);
      }
      particle = {particle.direction, 0, Species::electron};
      track.nav = {0, params.hierarchy.world()};
    }
    ImportanceView const& importances = params.importances;
    return {track,
            {primary.time, primary.weight,
             importances.exist() ? importances.at(params.hierarchy, track.nav, 1) : 1}};
  }
};

/// Without `Options` its kernels have only the tallies of every run, so that such a run pays
/// nothing for the named tallies, the columns, the importances or the precise physics.
template <bool Options>
struct RunClient : RunView {
  static constexpr bool has_columns = Options;
  static constexpr bool has_precise_list = Options;
  static constexpr bool sees_every_step = false;
  using Bins = std::conditional_t<Options, BinSurfaces, NoBinSurfaces>;

  FLUENCE_FUNCTION Bins bins_for([[maybe_unused]] Track const& track) const {
    if constexpr (Options) {
      Scoring const& scoring = params.tallies.scoring;
      return {params.named, scoring, scoring.has_profile() ? axis_of(track.primary) : Ray{}};
    } else {
      return {};
    }
  }

  FLUENCE_FUNCTION double safety_for_scoring([[maybe_unused]] Track const& track) const {
    if constexpr (Options) {
      // Birks' law needs each electron's own deposit and length.
      if (params.tallies.quenched && params.named.birks[track.nav.volume] > 0) return 0;
      if (params.has_bins()) return bins_for(track).safety(track.position);
    }
    return infinity;
  }

  FLUENCE_FUNCTION static std::uint64_t history_of(Track const& track) { return track.primary; }

  FLUENCE_FUNCTION bool before_step(std::uint32_t slot, Track const& track) const {
    return !Options || !params.importances.exist() || split_or_roulette(slot, track);
  }

  /// A photon's flight deposits nothing, so few tallies need it.
  FLUENCE_FUNCTION bool needs_flight(Step const& step) const {
    NamedView const& named = params.named;
    return Options && (named.needs_time || named.fluences.size + named.phase_spaces.size > 0 ||
                       (named.spectra.size > 0 && step.process == Process::none));
  }

  template <bool Curved>
  FLUENCE_FUNCTION void on_step(FinishedStep const& finished) const {
    auto const& [slot, before, after, step, extras, end_time, interaction] = finished;
    bool const is_interaction = interaction != Process::none;
    if (is_interaction && step.deposit == 0) return;
    Scorer const scorer = scorer_for(after.primary, extras.weight);
    scorer.add_pair(TallyLayout::deposit(before.nav.volume), step.deposit, step.length);
    if constexpr (Options) {
      StepScorer<Curved>{params, scores.sums, scores.event_bins}.score(
          {before.nav.path, after.nav.path, before.position, after.position,
           before.particle.direction, step.deposit, step.length, after.particle.energy, extras.time,
           end_time, extras.weight, after.primary, before.nav.volume, after.nav.volume,
           after.particle.species, step.is_photon_flight, after.particle.direction,
           is_interaction});
      if (params.has_light() && params.luminous[before.nav.volume] && !step.is_photon_flight) {
        record(emitting_step(params, finished));
      }
    }
  }

  FLUENCE_FUNCTION static void on_secondary(std::uint32_t /*slot*/, Track const& /*parent*/) {}

  FLUENCE_FUNCTION void on_untracked(std::uint32_t slot, Track const& parent, Untracked kind,
                                     double energy) const {
    scorer_for(parent.primary, state.columns.load(slot).weight)
        .add(params.tallies.untracked(kind), energy);
  }

  /// Accounts for the energy that a track takes with it.
  FLUENCE_FUNCTION void on_end(std::uint32_t /*slot*/, Track const& track,
                               TrackExtras const& extras, Step::Fate fate) const {
    if (fate == Step::Fate::stopped) return;
    Scorer const scorer = scorer_for(track.primary, extras.weight);
    double const energy = track.particle.available_energy();
    if (fate == Step::Fate::escaped) {
      scorer.add(TallyLayout::escaped_energy, energy);
      if (scorer.has_exit() && is_primary(track, extras)) {
        scorer.add_exit(axis_of(track.primary).direction, track.particle.direction,
                        track.particle.energy);
      }
    } else if (fate == Step::Fate::looping) {
      scorer.count(TallyLayout::looping_tracks, energy);
    } else {
      bool const lost = fate == Step::Fate::lost;
      scorer.count(lost ? TallyLayout::lost_tracks : TallyLayout::stuck_tracks, energy);
      std::uint32_t const place = exec::fetch_add(&state.counters->failed.value, std::uint32_t{1});
      if (place >= scores.failures.size) return;
      scores.failures[place] = {track.particle, track.position,   track.primary,
                                track.id,       track.nav.volume, lost};
    }
  }

 private:
  FLUENCE_FUNCTION Ray axis_of(std::uint64_t primary) const {
    return params.source.axis(primary, params.seed);
  }

  FLUENCE_FUNCTION bool is_primary(Track const& track, TrackExtras const& extras) const {
    bool const has_parents = Options && state.columns.parents != nullptr;
    return has_parents ? extras.parent == TrackExtras::no_parent : track.id == 0;
  }

  /// Where the importance is r times the track's, the track becomes r tracks on average, each with
  /// 1/r of its weight. Returns whether any is left.
  FLUENCE_FUNCTION bool split_or_roulette(std::uint32_t slot, Track const& track) const {
    double const previous = state.columns.importances[slot];
    double const importance = min(params.importances.at(params.hierarchy, track.nav, previous),
                                  ImportanceView::most_splitting * previous);
    if (importance == previous && importance > 0) return true;

    // The inverted seed gives other random numbers than the step that follows will have.
    Rng rng({~params.seed, track.primary, track.id, track.actions});
    double const ratio = importance > 0 ? importance / previous : 0;
    auto const count = static_cast<std::uint32_t>(ratio + rng.uniform());
    TrackExtras extras = state.columns.load(slot);
    double const weight = count > 0 ? extras.weight / ratio : 0;
    scorer_for(track.primary, extras.weight - count * weight)
        .add(params.tallies.roulette_energy(), track.particle.available_energy());

    extras.weight = weight;
    extras.importance = importance;
    state.columns.store(slot, extras);
    for (std::uint32_t i = 1; i < count; ++i) push<true>(track.spawn(track.particle, rng), extras);
    return count > 0;
  }
};

}  // namespace fluence::transport
