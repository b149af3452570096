#pragma once

#include <cstdint>

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace fluence::transport {

enum class Species : std::uint8_t { electron, positron, photon };

/// The energies over which the physics holds.
inline constexpr double lowest_energy = 1 * units::kev;
inline constexpr double highest_energy = 100 * units::tev;

struct Particle {
  Vec3 direction;
  double energy = 0;  ///< kinetic
  Species species = Species::photon;

  FLUENCE_FUNCTION double momentum() const {
    return species == Species::photon ? energy : std::sqrt(energy * (energy + 2 * electron_mass));
  }

  /// What it can deposit: a positron brings two rest masses as well as its kinetic energy.
  FLUENCE_FUNCTION double available_energy() const {
    return species == Species::positron ? energy + 2 * electron_mass : energy;
  }
};

/// What an interaction leaves.
struct Outcome {
  Particle first;  ///< the incident particle, or a product if that was absorbed
  Particle second = {};
  bool has_second = false;
  double deposit = 0;
};

/// The direction that balances momentum when `incident` gives rise to `product`.
FLUENCE_FUNCTION Vec3 recoil_direction(Particle const& incident, Particle const& product) {
  Vec3 const rest =
      incident.momentum() * incident.direction - product.momentum() * product.direction;
  return dot(rest, rest) > 0 ? unit(rest) : incident.direction;
}

/// The speed, squared, of an electron of a kinetic energy, in units of c.
FLUENCE_FUNCTION double beta_squared(double energy) {
  return energy * (energy + 2 * electron_mass) / square(energy + electron_mass);
}

}  // namespace fluence::transport
