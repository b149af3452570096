#pragma once

#include "transport/optical/records.hpp"
#include "transport/stepping/step.hpp"
#include "transport/tally/birks.hpp"

/// What a standalone run leaves for its LightTransport.
namespace fluence::transport {

/// Of a charged step, or of an interaction's deposit.
FLUENCE_FUNCTION EmittingStep emitting_step(Params const& params, FinishedStep const& finished) {
  Track const& before = finished.before;
  Step const& step = finished.step;
  SpeciesProperties const species = properties_of(before.particle.species);
  bool const moves = step.length > 0;
  double const per_mass = moves ? exec::quotient(1, species.mass) : 0;
  double const birks = params.tallies.quenched ? params.named.birks[before.nav.volume] : 0;
  double const visible =
      visible_energy(step.deposit, step.length, birks,
                     params.physics.charged_table(params.medium_at(before.nav), Species::electron));
  return {.path = before.nav.path,
          .from = before.position,
          .to = finished.after.position,
          .start_time = finished.extras.time,
          .history = before.primary,
          .track = before.id,
          .action = before.actions,
          .volume = before.nav.volume,
          .weight = finished.extras.weight,
          .duration = static_cast<float>(moves ? finished.end_time - finished.extras.time : 0),
          .length = static_cast<float>(step.length),
          .start_energy = static_cast<float>(per_mass * before.particle.energy),
          .end_energy = static_cast<float>(per_mass * finished.after.particle.energy),
          .visible_energy = static_cast<float>(visible),
          .charge = static_cast<std::int8_t>(species.charge)};
}

/// Of a primary that is an optical photon.
FLUENCE_FUNCTION EmittingStep source_photon(Track const& track, Primary const& primary,
                                            Vec3 polarisation) {
  Float3 const field = Float3::of(polarisation);
  return {.path = track.nav.path,
          .from = track.position,
          .to = track.particle.direction,
          .start_time = primary.time,
          .history = track.primary,
          .volume = track.nav.volume,
          .weight = primary.weight,
          .start_energy = static_cast<float>(track.particle.energy),
          .kind = EmittingStep::Kind::photon,
          .polarisation = {field.x, field.y, field.z}};
}

}  // namespace fluence::transport
