#pragma once

#include "transport/physics/charged_table.hpp"
#include "transport/physics/elastic_table.hpp"
#include "transport/physics/photon_table.hpp"

namespace fluence::transport {

/// The immutable physics tables, as kernels see them.
struct PhysicsView : MatterView {
  PhysicsOptions options;
  Span<ChargedRow const> charged_rows;
  Span<std::uint16_t const> first_rows;
  Span<PhotonKnot const> photon_knots;
  Span<std::uint32_t const> first_knots;
  Span<ElementShare const> shares;
  Span<Slice const> element_tables;  ///< in `element_values`: [Radiator::table][process][model]
  Span<double const> element_values;
  Span<ElasticRow const> elastic_rows;
  Span<MuonCrossSections const> muon_rows;  ///< one for each edge of ChargedGrid

  FLUENCE_FUNCTION ChargedTable charged_table(Medium const& medium, Species species) const {
    auto const index = static_cast<int>(species);
    return {medium.charged_rows[index].of(charged_rows), medium.first_rows[index].of(first_rows)};
  }

  FLUENCE_FUNCTION PhotonTable photon_table(Medium const& medium) const {
    return {medium.photon_knots.of(photon_knots), medium.first_knots.of(first_knots),
            medium.shares.of(shares), medium.radiators.count};
  }

  FLUENCE_FUNCTION ElasticRow const& elastic_row(Medium const& medium, Species species,
                                                 float energy) const {
    Slice const rows = medium.elastic_rows[static_cast<int>(species)];
    return elastic_rows[rows.first + rows.count + ElasticGrid::bin(energy) - ElasticGrid::bins];
  }

  FLUENCE_FUNCTION MuonCrossSections muon_cross_sections(Medium const& medium,
                                                         Particle const& muon) const {
    Slice const rows = medium.muon_rows[muon.species == Species::negative_muon ? 0 : 1];
    auto const energy = static_cast<float>(muon.energy);
    std::uint32_t const bin = ChargedGrid::bin(energy);
    return MuonCrossSections::between(
        muon_rows[rows.first + bin], muon_rows[rows.first + bin + 1],
        max(energy - ChargedGrid::edge(bin), 0.0F) * ChargedGrid::inverse_width(bin));
  }

  template <class Model>
  FLUENCE_FUNCTION ElementTables tables_of() const {
    std::uint32_t const first =
        2 * Processes::index_of<Model>() + (Processes::is_precise<Model> ? 1 : 0);
    return {element_tables.data + first, 2 * process_count, element_values};
  }
};

}  // namespace fluence::transport
