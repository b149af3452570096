#pragma once

#include "transport/physics/particle.hpp"
#include "transport/physics/random.hpp"

/// Annihilation of a positron with a free electron at rest, into two photons (Heitler, 1954).
namespace fluence::transport {

/// The cross section per electron.
inline double annihilation_cross_section(double energy) {
  double const tau = energy / electron_mass;
  double const gamma = tau + 1;
  double const beta_gamma = std::sqrt(tau * (tau + 2));
  return pi * square(electron_radius) *
         (polynomial(gamma, 1, 4, 1) * std::asinh(beta_gamma) - (gamma + 3) * beta_gamma) /
         (square(beta_gamma) * (gamma + 1));
}

/// One photon's share x of the energy has the density (1 - x + (2 gamma x - 1) / (x (gamma + 1)^2))
/// / x, before the two photons are exchanged.
FLUENCE_FUNCTION Outcome annihilate(Particle const& positron, Rng& rng) {
  if (positron.energy == 0) {
    Vec3 const axis = sample_isotropic(rng);
    return {{axis, electron_mass, Species::photon}, {-axis, electron_mass, Species::photon}, true};
  }
  double const tau = positron.energy / electron_mass;
  double const total = tau + 2;
  double const beta_gamma = std::sqrt(tau * total);
  double const least = 1 / (total + beta_gamma);
  double const log_range = std::log((1 - least) / least);
  double share = 0;
  do {
    share = least * std::exp(log_range * rng.uniform());
  } while (rng.uniform() > 1 - share + (2 * (tau + 1) - 1 / share) / square(total));

  double const versine = clamp((1 / share - total) / beta_gamma + 1, 0.0, 2.0);
  Particle const one{deflect(positron.direction, versine, rng.angle()),
                     share * positron.available_energy(), Species::photon};
  Particle const other{recoil_direction(positron, one), positron.available_energy() - one.energy,
                       Species::photon};
  return {one, other, true};
}

}  // namespace fluence::transport
