#pragma once

#include "transport/physics/physics_view.hpp"

/// The discrete processes: choosing one, and handing it the data that it needs.
namespace fluence::transport {

/// `level` is uniform below the total. The first process takes what rounding leaves over.
FLUENCE_FUNCTION Process choose_process(PhotonCrossSections const& sigma, double level) {
  double reached = 0;
  for (std::uint32_t i = PhotonProcesses::size - 1; i > 0; --i) {
    reached += sigma.values[i];
    if (level < reached) return id_at(PhotonProcesses{}, i);
  }
  return id_at(PhotonProcesses{}, 0);
}

/// The integral approach: the path was sampled with a `majorant`, since the cross sections change
/// as the particle slows, and what they fall short of it at the end is no interaction.
template <class List>
FLUENCE_FUNCTION Process choose_process(CrossSections<List, float> const& sigma, float majorant,
                                        float u) {
  float const level = u * max(majorant, sigma.total());
  float reached = 0;
  for (std::uint32_t i = 0; i < List::size; ++i) {
    reached += sigma.values[i];
    if (level < reached) return id_at(List{}, i);
  }
  return Process::none;
}

/// Samples one interaction by one model of a process.
template <class Type, class Products>
FLUENCE_FUNCTION void interact(PhysicsView const& physics, Medium const& medium, Particle& particle,
                               Rng& rng, Products& products) {
  Target target{physics, medium, physics.tables_of<Type>()};
  if constexpr (Type::picks_element) {
    std::uint32_t const element =
        physics.photon_table(medium).choose_element<Type>(particle.energy, rng.uniform());
    target.element = &medium.radiators.of(physics.radiators)[element];
    target.element_table = target.tables_of(*target.element);
  }
  Type::interact(particle, target, rng, products);
}

}  // namespace fluence::transport
