#pragma once

#include "core/span.hpp"
#include "transport/material/element_data.hpp"
#include "transport/physics/process.hpp"

/// Photoelectric absorption. The atom does not relax: its binding energy is deposited on the spot.
namespace fluence::transport {

/// The versine of a photoelectron's angle, from Sauter's K-shell distribution (Ann. Phys. 11 (1931)
/// 454), sampled as in PENELOPE. In v = 1 - cos(theta), with a = 1/beta - 1, the density is
/// v (2 - v) / (a + v)^3 * (b + 1 / (a + v)).
FLUENCE_FUNCTION double sample_sauter_versine(double energy, Rng& rng) {
  auto const tau = static_cast<float>(max(energy, 1 * units::ev) * (1 / electron_mass));
  float const gamma = 1 + tau;
  float const beta_gamma = std::sqrt(tau * (tau + 2));
  float const a = 1 / (beta_gamma * (gamma + beta_gamma));
  float const b = 0.5F * beta_gamma * tau * (gamma - 2);
  float const peak = 2 * (b + 1 / a);
  while (true) {
    float const root = std::sqrt(rng.fraction());
    float const v = 2 * a * root / (a + 2 * (1 - root));
    if (peak * rng.fraction() <= (2 - v) * (b + 1 / (a + v))) return min(v, 2.0F);
  }
}

/// Each open shell, deepest first, takes its share of what the deeper ones leave.
FLUENCE_FUNCTION double sample_binding_energy(Span<AbsorptionEdge const> edges, double energy,
                                              Rng& rng) {
  for (AbsorptionEdge const& edge : edges) {
    if (energy >= edge.energy && rng.uniform() < edge.share) return edge.energy;
  }
  return 0;  // an outer shell, whose binding is negligible
}

struct Photoelectric : ProcessDefaults {
  static constexpr char const* name = "photoelectric";
  static constexpr SpeciesSet acts_on = species_set(Species::photon);
  static constexpr bool absorbs = true;
  static constexpr bool picks_element = true;
  static constexpr int geant4_subtype = 12;

  static double cross_section(Material const& /*material*/, Constituent const& element,
                              double energy) {
    return photoelectric_cross_section(element.z, energy);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& target, Rng& rng,
                                        Products& products) {
    double const binding =
        sample_binding_energy(target.matter.edges_of(*target.element), photon.energy, rng);
    double const energy = photon.energy - binding;
    double const versine = sample_sauter_versine(energy, rng);
    products.emit({deflect(photon.direction, versine, rng.angle()), energy, Species::electron});
    products.deposit(binding);
  }
};

}  // namespace fluence::transport
