#pragma once

#include "transport/physics/random.hpp"

namespace fluence::transport {

/// The versine of the angle of a bremsstrahlung photon, or of a lepton from pair production, for
/// a lepton of kinetic `energy`. Urban's fit to Tsai's distribution (Geant4 Physics Reference
/// Manual): u = gamma theta has the density u (exp(-a u) + 27 exp(-3 a u)), with a = 0.625.
FLUENCE_FUNCTION double sample_tsai_versine(double energy, Rng& rng) {
  double const greatest = 2 * (1 + energy / electron_mass);
  while (true) {
    double const scale = rng.uniform() < 0.25 ? 1.6 : 1.6 / 3;
    double const u = -scale * std::log(rng.uniform() * rng.uniform());
    if (u <= greatest) return 2 * square(u / greatest);
  }
}

}  // namespace fluence::transport
