#pragma once

#include "transport/material/element_data.hpp"
#include "transport/physics/bremsstrahlung_spectra.hpp"
#include "transport/physics/charged_table.hpp"
#include "transport/physics/photon_table.hpp"
#include "transport/physics/urban_medium.hpp"

namespace fluence::transport {

/// A run of entries in one of the arrays of a PhysicsView.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class T>
  FLUENCE_FUNCTION Span<T> of(Span<T> all) const {
    return all.subspan(first, count);
  }
};

/// A material together with its production cuts.
struct Medium {
  double photon_cut = 0;
  double electron_cut = 0;
  double tracking_cut = 0;  ///< the energy at which electrons and positrons stop
  double mean_excitation = 0;
  double electron_density = 0;
  double radiation_length = 0;
  UrbanMedium urban;
  Slice radiators;  ///< its elements
  Slice charged_rows[2];
  Slice first_rows[2];
  Slice photon_knots;
  Slice first_knots;
  Slice shares;
};

/// An element's data for photons.
struct Element {
  Slice edges;
  Slice form_factor_integral;
};

/// The immutable physics tables, as kernels see them.
struct PhysicsView {
  Span<Medium const> media;
  Span<Element const> elements;  ///< indexed by Radiator::table
  Span<Radiator const> radiators;
  Span<ChargedRow const> charged_rows;
  Span<std::uint16_t const> first_rows;
  Span<PhotonKnot const> photon_knots;
  Span<std::uint32_t const> first_knots;
  Span<ElementShare const> shares;
  Span<AbsorptionEdge const> edges;
  Span<double const> form_factor_integrals;
  SeltzerBergerTables seltzer_berger;

  FLUENCE_FUNCTION ChargedTable charged_table(Medium const& medium, Species species) const {
    auto const index = static_cast<int>(species);
    return {medium.charged_rows[index].of(charged_rows), medium.first_rows[index].of(first_rows)};
  }

  FLUENCE_FUNCTION PhotonTable photon_table(Medium const& medium) const {
    return {medium.photon_knots.of(photon_knots), medium.first_knots.of(first_knots),
            medium.shares.of(shares), medium.radiators.count};
  }

  FLUENCE_FUNCTION RadiatingMedium radiating(Medium const& medium) const {
    return {medium.radiators.of(radiators), medium.electron_density, medium.radiation_length};
  }
};

}  // namespace fluence::transport
