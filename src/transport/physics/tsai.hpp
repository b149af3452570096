#pragma once

#include "transport/physics/random.hpp"

namespace fluence::transport {

/// The versine of the angle of a bremsstrahlung photon, or of a lepton from pair production, for
/// a lepton of kinetic `energy`. Urban's fit to Tsai's distribution (Geant4 Physics Reference
/// Manual): u = gamma theta has the density u (exp(-a u) + 27 exp(-3 a u)), with a = 0.625.
FLUENCE_FUNCTION double sample_tsai_versine(double energy, Rng& rng) {
  auto const greatest = static_cast<float>(2 + energy * (2 / electron_mass));
  while (true) {
    float const scale = rng.fraction() < 0.25F ? 1.6F : 1.6F / 3;
    float const u = scale * (rng.exponential() + rng.exponential());
    if (u <= greatest) return 2 * square(min(u / greatest, 1.0F));
  }
}

}  // namespace fluence::transport
