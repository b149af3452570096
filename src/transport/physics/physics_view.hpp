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

  /// What a model's `tabulate_element` gave.
  template <class Model>
  FLUENCE_FUNCTION Span<double const> element_table(Radiator const& element) const {
    std::uint32_t const process = element.table * process_count + Processes::index_of<Model>();
    return element_tables[2 * process + (Processes::is_precise<Model> ? 1 : 0)].of(element_values);
  }
};

}  // namespace fluence::transport
