#pragma once

#include <vector>

#include "transport/physics/physics_view.hpp"

/// Evaluates the models on the grids of the tables.
namespace fluence::transport {

double transport_mfp(Material const& material, Species species, double energy);

/// `matter` must already hold the medium's elements.
std::vector<ChargedRow> tabulate_charged(MatterView const& matter, Medium const& medium,
                                         Material const& material, Species species,
                                         PhysicsOptions const& options);

struct MuonRows {
  std::vector<ChargedRow> slowing;
  std::vector<MuonCrossSections> cross_sections;
};

MuonRows tabulate_muons(MatterView const& matter, Medium const& medium, Material const& material,
                        Species species, PhysicsOptions const& options);

/// The rows for the energies at which a medium uses them. It gives `charged` the transport mean
/// free path of the same cross section there.
std::vector<ElasticRow> tabulate_elastic(Material const& material, Medium const& medium,
                                         Species species, double thickness,
                                         std::vector<ChargedRow>& charged);

/// ChargedTable::first_rows.
std::vector<std::uint16_t> index_ranges(std::vector<ChargedRow> const& rows);

/// The arrays of a PhotonTable.
struct PhotonRows {
  std::vector<PhotonKnot> knots;
  std::vector<std::uint32_t> first_knots;
  std::vector<ElementShare> shares;
};

PhotonRows tabulate_photons(Material const& material, PhysicsOptions const& options);

}  // namespace fluence::transport
