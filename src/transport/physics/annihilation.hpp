#pragma once

#include "transport/physics/process.hpp"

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

/// Returns one of the photons from a positron in flight. Its share x of the energy has the density
/// (1 - x + (2 gamma x - 1) / (x (gamma + 1)^2)) / x, before the two photons are exchanged.
FLUENCE_FUNCTION Particle sample_annihilation_photon(Particle const& positron, Rng& rng) {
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
  return {deflect(positron.direction, versine, rng.angle()), share * positron.available_energy(),
          Species::photon};
}

struct Annihilation : ProcessDefaults {
  static constexpr char const* name = "annihilation";
  static constexpr SpeciesSet acts_on = species_set(Species::positron);
  static constexpr bool absorbs = true;
  static constexpr std::uint32_t most_products = 2;
  static constexpr AtRest at_rest = AtRest::annihilates;
  static constexpr int geant4_subtype = 5;

  static RateFunction rates(SlowingProblem const& problem) {
    return [density = problem.material.electron_density](double energy) {
      return Rates{density * annihilation_cross_section(energy)};
    };
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& positron, Target const& /*target*/, Rng& rng,
                                        Products& products) {
    bool const is_stopped = positron.energy == 0;
    Particle const one = is_stopped
                             ? Particle{sample_isotropic(rng), electron_mass, Species::photon}
                             : sample_annihilation_photon(positron, rng);
    products.emit({is_stopped ? -one.direction : recoil_direction(positron, one),
                   positron.available_energy() - one.energy, Species::photon});
    products.emit(one);
  }
};

}  // namespace fluence::transport
