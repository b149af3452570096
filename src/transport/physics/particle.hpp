#pragma once

#include "core/vec3.hpp"
#include "transport/physics/species.hpp"

namespace fluence::transport {

struct Particle {
  Vec3 direction;
  double energy = 0;  ///< kinetic
  Species species = Species::photon;

  FLUENCE_FUNCTION double momentum() const {
    double const mass = properties_of(species).mass;
    return mass == 0 ? energy : std::sqrt(energy * (energy + 2 * mass));
  }

  /// What it counts for in the energy balance; see SpeciesProperties::rest_energy.
  FLUENCE_FUNCTION double available_energy() const {
    return energy + properties_of(species).rest_energy;
  }

  /// The time that it takes to go a length at its present speed, as a step does in Geant4.
  FLUENCE_FUNCTION double flight_time(double length) const {
    constexpr double light_speed = 29.9792458 * units::cm / units::ns;
    double const mass = properties_of(species).mass;
    if (length == 0 || mass == 0) return length / light_speed;
    return length / (light_speed * std::sqrt(energy * (energy + 2 * mass) / square(energy + mass)));
  }
};

/// What takes energy from an interaction, and is not transported.
enum class Untracked : std::uint8_t { neutrinos, nuclear };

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
