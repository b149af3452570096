#pragma once

#include "transport/physics/urban_step.hpp"
#include "transport/stepping/params.hpp"
#include "transport/tally/birks.hpp"
#include "transport/tally/named_scorer.hpp"

namespace fluence::transport {

/// Adds steps to the optional tallies: the named ones, the profiles and the visible energy. It runs
/// in the kernel that took the step, once the track is back in memory and the registers are free.
/// `Curved` says whether the step may be that of a charged track in a field.
template <bool Curved>
struct StepScorer {
  Params const& params;
  Span<FixedSum> sums;
  EventBins const& event_bins;

  FLUENCE_FUNCTION void score(ScoredStep const& step) const {
    Scorer const scorer{params.tallies, sums, params.source.trial_of(step.primary),
                        params.source.weight_of(step.primary) * step.weight};
    NamedScorer const named{params.named, params.hierarchy, scorer,
                            step,         event_bins,       params.source.event_of(step.primary)};
    named.score_crossing();
    if (!step.is_photon_flight && step.deposit >= FixedSum::unit / 2)
      score_deposit(named);  // a vacuum's would add nothing
    if (params.named.fluences.size > 0 && (step.is_photon_flight || step.length > 0))
      score_fluences(named);
  }

 private:
  FLUENCE_FUNCTION void score_deposit(NamedScorer const& named) const {
    ScoredStep const& step = named.step;
    double visible = step.deposit;
    if (params.tallies.quenched) {
      if (double const constant = params.named.birks[step.from_volume]; constant > 0) {
        visible = visible_energy(step.deposit, step.length, constant,
                                 params.physics.charged_table(medium_of(step), Species::electron));
      }
      named.scorer.add(params.tallies.visible(step.from_volume), visible);
    }
    named.score_cells_and_events(visible);
    named.score_times(visible);
    if (!params.has_bins()) return;
    if (lies_in_one_bin(step)) return score_bins_at_point(named);
    score_bins_along_path(named);
  }

  FLUENCE_FUNCTION void score_fluences(NamedScorer const& named) const {
    NamedView const& tallies = params.named;
    ScoredStep const& step = named.step;
    bool const charged = !step.is_photon_flight;
    SlowingDown slowing{step.energy + step.deposit,
                        step.energy,
                        charged ? step.length : norm(step.to - step.from),
                        {}};
    if (charged) slowing.table = params.physics.charged_table(medium_of(step), step.species);

    for (FluenceTally const& tally : tallies.fluences) {
      auto const add = [&](std::uint32_t row, StepPart part) {
        if (row != FluenceTally::none) named.add_fluence(tally, row, part, slowing);
      };
      if (tally.mesh == FluenceTally::none) {
        add(tallies.rows[tally.first_row + step.from_volume], {});
        continue;
      }
      Mesh const& mesh = tallies.meshes[tally.mesh].mesh;
      if (charged && lies_in_one_bin(step)) {
        add(mesh.voxel_at(mesh.place_of(named.point_within(), tallies.edges)), {});
        continue;
      }
      along_path(named, [&](Vec3 from, Vec3 to, StepPart chord) {
        mesh.share(from, to, tallies.edges,
                   [&](std::uint32_t voxel, StepPart piece) { add(voxel, chord.narrowed(piece)); });
      });
    }
  }

  FLUENCE_FUNCTION Medium const& medium_of(ScoredStep const& step) const {
    return params.medium_at({step.from_path, step.from_volume});
  }

  /// Of each tally, for a charged step or an interaction.
  FLUENCE_FUNCTION bool lies_in_one_bin(ScoredStep const& step) const {
    return !Curved && (step.is_interaction || params.ends_steps_at_bins(step.from_volume));
  }

  FLUENCE_FUNCTION void score_bins_at_point(NamedScorer const& named) const {
    Vec3 const point = named.point_within();
    named.score_meshes(point);
    if (!params.tallies.scoring.has_profile()) return;
    Ray const axis = params.source.axis(named.step.primary, params.seed);
    Profile::Bins const bins =
        Profile(params.tallies.scoring, axis, params.named.edges).bins_at(point);
    named.scorer.add_to_profile(bins.depth, bins.radius, named.step.deposit);
  }

  FLUENCE_FUNCTION void score_bins_along_path(NamedScorer const& named) const {
    ScoredStep const& step = named.step;
    Scoring const& scoring = params.tallies.scoring;
    if (params.named.meshes.size > 0) {
      along_path(named,
                 [&](Vec3 from, Vec3 to, StepPart chord) { named.score_meshes(from, to, chord); });
    }
    if (!scoring.has_profile()) return;
    Profile const profile(scoring, params.source.axis(step.primary, params.seed),
                          params.named.edges);
    along_path(named, [&](Vec3 from, Vec3 to, StepPart chord) {
      named.score_profile(profile, from, to, chord);
    });
  }

  template <class Visit>
  FLUENCE_FUNCTION void along_path(NamedScorer const& named, Visit visit) const {
    ScoredStep const& step = named.step;
    if constexpr (Curved) {
      bool const curved = step.length > 0;
      named.along_path(curved ? first_helix(step) : Helix({}, 0), curved ? flown(step) : 0, visit);
    } else {
      visit(step.from, named.end_seen_from(step.from), StepPart{});
    }
  }

  /// These two find again how a charged track flew.
  FLUENCE_FUNCTION Helix first_helix(ScoredStep const& step) const {
    Particle const particle{step.direction, step.energy + step.deposit, step.species};
    double const response = turn_per_tesla(properties_of(step.species).charge, particle.momentum());
    return params.field
        .propagator<FieldKind::map>(params.hierarchy, {step.from_path, step.from_volume}, response,
                                    {step.from, step.direction})
        .helix();
  }

  FLUENCE_FUNCTION double flown(ScoredStep const& step) const {
    if (!params.msc) return step.length;
    double const energy = step.energy + step.deposit;
    ChargedTable const table = params.physics.charged_table(medium_of(step), step.species);
    return PathConversion(step.length, energy, table.slowing(energy), table).advance();
  }
};

}  // namespace fluence::transport
