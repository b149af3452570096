#pragma once

#include "transport/optical/records.hpp"
#include "transport/physics/random.hpp"

namespace fluence::transport {

/// A photon's energy times its wavelength in a vacuum.
inline constexpr double planck_c = 2 * pi * hbar_c;
inline constexpr double speed_of_light = 29.9792458 * units::cm / units::ns;

/// An optical photon in flight, as a kernel holds it in registers.
struct OpticalPhoton {
  NavigationState nav;
  Vec3 position;
  Vec3 direction;
  Vec3 polarisation;  ///< the direction of its electric field, which is always linear
  double time = 0;
  float energy = 0;
  DetectedPhoton::Origin origin = DetectedPhoton::Origin::source;

  /// Polarises it along the part of `field` that is normal to its direction; or at random, if
  /// there is no such part.
  FLUENCE_FUNCTION void polarise(Vec3 field, Rng& rng) {
    Vec3 const across = multiply_add(-dot(field, direction), direction, field);
    polarisation = dot(across, across) > 1e-12 ? unit(across) : deflect(direction, 1, rng.angle());
  }
};

/// For any mean. Above 15 it is a normal deviate with Cornish and Fisher's correction for skew.
FLUENCE_FUNCTION double sample_poisson(double mean, Rng& rng) {
  if (mean <= 15) return rng.poisson(static_cast<float>(mean));
  double const z = rng.normal();
  return max(std::floor(mean + std::sqrt(mean) * z + (z * z - 1) / 6 + 0.5), 0.0);
}

}  // namespace fluence::transport
