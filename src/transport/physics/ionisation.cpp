#include "transport/physics/ionisation.hpp"

namespace fluence::transport {
namespace {

/// Berger and Seltzer's F(tau, d), for kinetic energy tau and greatest transfer d, in rest masses.
double transfer_term(Species species, double tau, double d, double beta2) {
  if (species == Species::electron) {
    return -1 - beta2 + std::log((tau - d) * d) + tau / (tau - d) +
           (d * d / 2 + (2 * tau + 1) * std::log1p(-d / tau)) / square(tau + 1);
  }
  double const y = 1 / (tau + 2);
  double const cubed = d * d * d / 3;
  return std::log(tau * d) - beta2 / tau *
                                 polynomial(y, tau + 2 * d, -1.5 * d * d, cubed - d,
                                            tau * cubed - d * d / 2 - square(d * d) / 4);
}

double bethe_loss(Material const& material, Species species, double energy, double cut) {
  double const tau = energy / electron_mass;
  double const beta2 = beta_squared(energy);
  double const greatest = min(cut, CollisionSpectrum(species, energy).greatest_share() * energy);
  double const stopping_number =
      std::log(2 * (tau + 2) * square(electron_mass / material.mean_excitation)) +
      transfer_term(species, tau, greatest / electron_mass, beta2) -
      material.density_effect(0.5 * std::log10(tau * (tau + 2)));
  return 2 * pi * square(electron_radius) * electron_mass * material.electron_density / beta2 *
         max(stopping_number, 0.0);
}

}  // namespace

double mean_atomic_number(Material const& material) {
  double atoms = 0;
  for (Constituent const& constituent : material.constituents) {
    atoms += material.atom_density(constituent);
  }
  return material.electron_density / atoms;
}

double ionisation_loss(Material const& material, Species species, double energy, double cut) {
  // The formula fails as the energy nears the atom's own; below that, Geant4's extrapolation.
  double const limit = 0.25 * units::kev * std::sqrt(mean_atomic_number(material));
  double const loss = bethe_loss(material, species, max(energy, limit), cut);
  double const x = energy / limit;
  if (x >= 1) return loss;
  return x > 0.25 ? loss / std::sqrt(x) : loss * 1.4 * std::sqrt(x) / (0.1 + x);
}

}  // namespace fluence::transport
