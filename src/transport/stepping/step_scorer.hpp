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
    if (step.deposit < FixedSum::unit / 2) return;  // as in a vacuum: it would add nothing

    Medium const& medium = params.medium_at({step.from_path, step.from_volume});
    double visible = step.deposit;
    if (params.tallies.quenched) {
      visible = visible_energy(step.deposit, step.length, params.named.birks[step.from_volume],
                               params.physics.charged_table(medium, Species::electron));
      scorer.add(params.tallies.visible(step.from_volume), visible);
    }
    named.score_cells_and_events(visible);
    if (params.has_bins()) score_bins(named, medium);
  }

 private:
  FLUENCE_FUNCTION void score_bins(NamedScorer const& named, Medium const& medium) const {
    ScoredStep const& step = named.step;
    Scoring const& scoring = params.tallies.scoring;
    Ray const axis = scoring.has_profile() ? params.source.axis(step.primary, params.seed) : Ray{};
    // Without a field a step lies in one bin of the profiles. In one it may curve through several.
    bool const at_point = params.field.kind == FieldKind::none;
    if (scoring.has_profile() && at_point) {
      Vec3 const offset = 0.5 * (step.from + step.to) - axis.origin;
      named.scorer.add_to_profile(scoring.depth.bin(dot(offset, axis.direction)),
                                  scoring.radius.bin(norm(cross(offset, axis.direction))),
                                  step.deposit);
    }
    bool const curved = Curved && step.length > 0;
    named.along_path(curved ? first_helix(step) : Helix({}, 0), curved ? flown(step, medium) : 0,
                     [&](Vec3 from, Vec3 to, double energy) {
                       named.score_meshes(from, to, energy);
                       if (scoring.has_profile() && !at_point)
                         named.score_profile({scoring, axis}, from, to, energy);
                     });
  }

  /// These two find again how a charged track flew.
  FLUENCE_FUNCTION Helix first_helix(ScoredStep const& step) const {
    Particle const particle{step.direction, step.energy + step.deposit, step.species};
    double const response =
        turn_per_tesla(step.species == Species::positron ? 1 : -1, particle.momentum());
    return params.field
        .propagator<FieldKind::map>(params.hierarchy, {step.from_path, step.from_volume}, response,
                                    {step.from, step.direction})
        .helix();
  }

  FLUENCE_FUNCTION double flown(ScoredStep const& step, Medium const& medium) const {
    if (!params.msc) return step.length;
    double const energy = step.energy + step.deposit;
    ChargedTable const table = params.physics.charged_table(medium, step.species);
    return PathConversion(step.length, energy, table.slowing(energy), table).advance();
  }
};

}  // namespace fluence::transport
