#pragma once

#include "transport/physics/annihilation.hpp"
#include "transport/physics/bremsstrahlung.hpp"
#include "transport/physics/compton.hpp"
#include "transport/physics/ionisation.hpp"
#include "transport/physics/pair_production.hpp"
#include "transport/physics/photoelectric.hpp"
#include "transport/physics/physics_view.hpp"
#include "transport/physics/process.hpp"
#include "transport/physics/rayleigh.hpp"

/// The discrete processes: choosing one, and handing its model the data that it needs.
namespace fluence::transport {

/// `u` is uniform.
FLUENCE_FUNCTION Process choose_process(PhotonCrossSections const& sigma, double u) {
  double const level = u * sigma.total();
  if (level < sigma.pair) return Process::pair_production;
  if (level < sigma.pair + sigma.rayleigh) return Process::rayleigh;
  return level < sigma.pair + sigma.rayleigh + sigma.compton ? Process::compton
                                                             : Process::photoelectric;
}

/// The integral approach: the path was sampled with a `majorant`, since the cross sections change
/// as the particle slows, and what they fall short of it at the end is no interaction.
FLUENCE_FUNCTION Process choose_process(ChargedCrossSections const& sigma, float majorant,
                                        float u) {
  float const level = u * max(majorant, sigma.total());
  if (level < sigma.ionisation) return Process::ionisation;
  if (level < sigma.ionisation + sigma.bremsstrahlung) return Process::bremsstrahlung;
  return level < sigma.total() ? Process::annihilation : Process::none;
}

template <Process Which>
FLUENCE_FUNCTION Outcome interact(PhysicsView const& physics, Medium const& medium,
                                  Particle const& particle, Rng& rng) {
  [[maybe_unused]] auto const target = [&](float ElementShare::*share) -> Radiator const& {
    PhotonTable const table = physics.photon_table(medium);
    return medium.radiators.of(
        physics.radiators)[table.choose_element(share, particle.energy, rng.uniform())];
  };
  if constexpr (Which == Process::photoelectric) {
    Element const& element = physics.elements[target(&ElementShare::photoelectric).table];
    return absorb_photon(particle, element.edges.of(physics.edges), rng);
  } else if constexpr (Which == Process::compton) {
    return scatter_compton(particle, rng);
  } else if constexpr (Which == Process::pair_production) {
    return produce_pair(particle, target(&ElementShare::pair).atom, medium.radiation_length, rng);
  } else if constexpr (Which == Process::rayleigh) {
    Element const& element = physics.elements[target(&ElementShare::rayleigh).table];
    return scatter_rayleigh(particle,
                            element.form_factor_integral.of(physics.form_factor_integrals), rng);
  } else if constexpr (Which == Process::ionisation) {
    return knock_on_electron(particle, medium.electron_cut, rng);
  } else if constexpr (Which == Process::bremsstrahlung) {
    return radiate(particle, physics.radiating(medium), physics.seltzer_berger, medium.photon_cut,
                   rng);
  } else {
    static_assert(Which == Process::annihilation);
    return annihilate(particle, rng);
  }
}

}  // namespace fluence::transport
