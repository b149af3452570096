#pragma once

#include "transport/material/element_data.hpp"
#include "transport/physics/bremsstrahlung_spectra.hpp"
#include "transport/physics/physics_list.hpp"
#include "transport/physics/shell_tables.hpp"
#include "transport/physics/urban_medium.hpp"

namespace fluence::transport {

/// A material together with its production cuts and its physics list.
struct Medium {
  double photon_cut = 0;
  double electron_cut = 0;
  double tracking_cut = 0;          ///< the energy at which electrons and positrons stop
  float coulomb_energy = infinity;  ///< above it, Wentzel's multiple scattering replaces Urban's
  float step_limit = infinity;      ///< of charged particles
  double mean_excitation = 0;
  double electron_density = 0;
  double radiation_length = 0;
  UrbanMedium urban;
  Slice radiators;                    ///< its elements
  Slice charged_rows[species_count];  ///< this and the next are by species
  Slice first_rows[species_count];
  Slice photon_knots;
  Slice first_knots;
  Slice shares;
  Slice elastic_rows[2];  ///< for the last bins of ElasticGrid

  PhysicsList list = PhysicsList::fast;
  Slice muon_rows[2];
};

/// The media and their atoms: the data that any process may read.
struct MatterView {
  Span<Medium const> media;
  Span<Radiator const> radiators;
  Span<Slice const> element_edges;  ///< in `edges`, by Radiator::table
  Span<AbsorptionEdge const> edges;
  SeltzerBergerTables seltzer_berger;
  ShellView atoms;  ///< empty unless a medium has the precise list

  FLUENCE_FUNCTION RadiatingMedium radiating(Medium const& medium) const {
    return {medium.radiators.of(radiators), medium.electron_density, medium.radiation_length};
  }

  FLUENCE_FUNCTION Span<AbsorptionEdge const> edges_of(Radiator const& element) const {
    return element_edges[element.table].of(edges);
  }
};

}  // namespace fluence::transport
