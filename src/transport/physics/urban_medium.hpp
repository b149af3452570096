#pragma once

#include "transport/material/material.hpp"
#include "transport/physics/particle.hpp"

/// Urban's model of multiple scattering (CERN-OPEN-2006-077, and the Geant4 Physics Reference
/// Manual). Its tuned coefficients, here and in urban_*.hpp, are those of Geant4 11.4.
namespace fluence::transport {

/// The model's coefficients for one material.
struct UrbanMedium {
  float radiation_length = 0;
  float reach = 0;           ///< the furthest a particle gets, as a part of its range
  float least_step[2] = {};  ///< the shortest step limit in elastic paths, by species
  float elastic_linear = 0;  ///< the terms in E and E^2 of (transport path / elastic path)
  float elastic_quadratic = 0;
  float width_constant = 0;  ///< the correction to Highland's width, and its term in ln(t/X0)
  float width_log = 0;
  float tail[4] = {};          ///< the terms of the tail's exponent
  float positron_slow = 0;     ///< the factor on a positron's thickness: its plateau when slow,
  float positron_rise = 0;     ///< how fast it gets there,
  float positron_fast = 0;     ///< its plateau when fast,
  float positron_fastest = 0;  ///< and what it gains as beta nears 1
};

UrbanMedium make_urban_medium(Material const& material);

/// The first transport cross section per atom.
double transport_cross_section(int z, Species species, double energy);

}  // namespace fluence::transport
