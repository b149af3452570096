#pragma once

#include "transport/physics/process.hpp"

namespace fluence::transport {

/// A nucleus absorbs a photon in its giant dipole resonance. The cross section is the Lorentzian of
/// Berman and Fultz (Rev. Mod. Phys. 47 (1975) 713), with the area of the dipole sum rule. What
/// follows is a toy: a neutron's worth of energy stays on the spot, and photons share the rest.
struct GiantResonance : ProcessDefaults {
  static constexpr char const* name = "giant_resonance";
  static constexpr SpeciesSet acts_on = species_set(Species::photon);
  static constexpr bool absorbs = true;
  static constexpr std::uint32_t most_products = 4;

  /// Per atom, in cm^2.
  static double cross_section(Material const& /*material*/, Constituent const& element,
                              double energy) {
    double const a = element.molar_mass;
    double const centre = (31.2 / std::cbrt(a) + 20.6 / std::pow(a, 1 / 6.0)) * units::mev;
    double const width = 5 * units::mev;
    double const area = 0.060 * units::barn * units::mev * element.z * (a - element.z) / a;
    double const detuning = (square(energy) - square(centre)) / (energy * width);
    return 2 * area / (pi * width) / (1 + square(detuning));
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& /*target*/, Rng& rng,
                                        Products& products) {
    double const deposit = min(photon.energy, 8 * units::mev);
    double const rest = photon.energy - deposit;
    int const count = min<double>(std::ceil(rest / (2 * units::mev)), most_products);
    products.deposit(deposit);
    for (int i = 0; i < count; ++i) {
      products.emit({sample_isotropic(rng), rest / count, Species::photon});
    }
  }
};

}  // namespace fluence::transport
