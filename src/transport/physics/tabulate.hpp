#pragma once

#include <vector>

#include "transport/physics/bremsstrahlung.hpp"
#include "transport/physics/physics_view.hpp"

/// Evaluates the models on the grids of the tables.
namespace fluence::transport {

/// From whichever model of bremsstrahlung holds at this energy.
RadiationRates bremsstrahlung_rates(PhysicsView const& physics, Medium const& medium,
                                    Species species, double energy);

/// `physics` must already hold the medium's elements.
std::vector<ChargedRow> tabulate_charged(PhysicsView const& physics, Medium const& medium,
                                         Material const& material, Species species);

/// The arrays of a PhotonTable.
struct PhotonRows {
  std::vector<PhotonKnot> knots;
  std::vector<std::uint32_t> first_knots;
  std::vector<ElementShare> shares;
};

PhotonRows tabulate_photons(Material const& material, bool rayleigh);

}  // namespace fluence::transport
