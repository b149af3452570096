#pragma once

#include "transport/source/sources.hpp"

namespace fluence::transport {

/// Muons at sea level in each cm^2 s sr MeV, at a kinetic energy and a cosine of the zenith angle.
/// It is Gaisser's formula, as Guan et al. extend it to low energies and to the horizon
/// (arXiv:1509.06176).
double cosmic_muon_intensity(double energy, double cosine);

/// Reads a source of cosmic muons, as a beam for each charge and each narrow band of zenith angles.
/// `site` has its position and the downward direction. Returns each beam's flux through a
/// horizontal plane, in 1/(cm^2 s). Throws InputError.
std::vector<double> add_cosmic_muons(io::Section const& input, Beam const& site, Sources& sources);

}  // namespace fluence::transport
