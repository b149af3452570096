#pragma once

#include <vector>

#include "transport/physics/bremsstrahlung.hpp"
#include "transport/physics/physics_view.hpp"

/// Evaluates the models on the grids of the tables.
namespace fluence::transport {

/// The bremsstrahlung of one species in one medium, at any energy.
class Radiation {
 public:
  Radiation(PhysicsView const& physics, Medium const& medium, Species species);

  /// From whichever of the two models holds.
  RadiationRates modelled(double energy) const;

  /// The same, with the step between the models spread over the energies above it.
  RadiationRates joined(double energy) const;

 private:
  static constexpr double joint = relativistic_bremsstrahlung_energy;

  SeltzerBergerTables tables_;
  RadiatingMedium medium_;
  double cut_;
  Species species_;
  RadiationRates step_;
};

double transport_mfp(Material const& material, Species species, double energy);

/// `physics` must already hold the medium's elements.
std::vector<ChargedRow> tabulate_charged(PhysicsView const& physics, Medium const& medium,
                                         Material const& material, Species species);

/// ChargedTable::first_rows.
std::vector<std::uint16_t> index_ranges(std::vector<ChargedRow> const& rows);

/// The arrays of a PhotonTable.
struct PhotonRows {
  std::vector<PhotonKnot> knots;
  std::vector<std::uint32_t> first_knots;
  std::vector<ElementShare> shares;
};

PhotonRows tabulate_photons(Material const& material, bool rayleigh);

}  // namespace fluence::transport
