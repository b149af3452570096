#pragma once

#include "transport/material/material.hpp"
#include "transport/physics/particle.hpp"

namespace fluence::transport {

inline constexpr double least_cut = 990 * units::ev;

/// The energy below which secondaries are not produced, for a range cut in cm. This is a
/// convention rather than physics, so it follows Geant4's, approximations included: a charged
/// particle's range, or five of a photon's absorption lengths; from 990 eV to 10 GeV.
double cut_energy(Material const& material, Species species, double range);

}  // namespace fluence::transport
