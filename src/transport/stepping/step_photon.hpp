#pragma once

#include "transport/stepping/step.hpp"

namespace fluence::transport {

/// Flies a photon to its next interaction or boundary. The distribution of its free path has no
/// memory, so each step samples that afresh.
template <SolidSet Known>
FLUENCE_FUNCTION Step step_photon(Params const& params, Track& track, Rng rng) {
  PhotonCrossSections const sigma = params.physics.photon_table(params.medium_at(track.nav))
                                        .cross_sections(track.particle.energy);
  double const free_path = length_of(rng.exponential(), sigma.total());
  Process const process = choose_process(sigma, rng.uniform());

  NavigatorFor<Known> const navigator = params.navigator<Known>();
  Ray const ray{track.position, track.particle.direction};
  Flight const flight =
      fly_straight(navigator, ray, navigator.localise(track.nav.path, ray), 0, free_path);
  return {.fate = finish_flight(navigator, flight, track),
          .process = flight.end == Flight::End::arrived ? process : Process::none,
          .is_photon_flight = true,
          .flight_end = flight.ray.origin};
}

}  // namespace fluence::transport
