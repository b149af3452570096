#pragma once

#include <algorithm>

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// Frank and Tamm's light from a charge z: alpha z^2 sin^2(theta) / (hbar c) photons for each unit
/// of path and of energy, on the cone where cos(theta) = 1 / (beta n), and at the energies for
/// which RINDEX is given.
///
/// A step has a Poisson number of *candidates*, as if it kept its first speed and n its greatest
/// value. Each then becomes a photon with the chance that corrects for both.
struct Cherenkov {
  float least_energy = 0;
  float energy_span = 0;
  float greatest_index = 0;

  static Cherenkov read(MaterialOptics const& source) {
    if (!source.index || !source.options.cherenkov) return {};
    auto const& [energies, values] = *source.index;
    return {static_cast<float>(energies.front()),
            static_cast<float>(energies.back() - energies.front()),
            static_cast<float>(std::ranges::max(values))};
  }

  FLUENCE_FUNCTION bool exists() const { return greatest_index > 1 && energy_span > 0; }

  /// For each cm. `energy` is the particle's kinetic energy over its mass.
  FLUENCE_FUNCTION double candidates(double charge, double energy) const {
    if (!exists() || energy <= 0) return 0;
    return fine_structure / hbar_c * square(charge) * energy_span *
           max(sine_squared(energy, greatest_index), 0.0);
  }

  /// Completes a photon that starts a fraction `along` a step, or returns false. `index_at(energy)`
  /// gives n.
  template <class Index>
  FLUENCE_FUNCTION bool emit(EmittingStep const& step, Vec3 axis, double along, Index index_at,
                             OpticalPhoton& photon, Rng& rng) const {
    photon.energy = least_energy + energy_span * rng.fraction();
    double const sine2 = sine_squared(energy_along(step, along), index_at(photon.energy));
    if (!(rng.uniform() * sine_squared(step.start_energy, greatest_index) < sine2)) return false;
    double const cosine = std::sqrt(1 - sine2);
    double const sine = std::sqrt(sine2);
    Vec3 const outward = deflect(axis, 1, rng.angle());
    photon.direction = multiply_add(cosine, axis, sine * outward);
    photon.polarisation = multiply_add(cosine, outward, -sine * axis);
    photon.origin = DetectedPhoton::Origin::cherenkov;
    return true;
  }

 private:
  /// It is negative below the threshold.
  FLUENCE_FUNCTION static double sine_squared(double energy, double index) {
    return 1 - exec::quotient(square(energy + 1), energy * (energy + 2) * square(index));
  }

  /// A particle loses energy as 1 / beta^2, so it is t^2 / (t + 1) that falls evenly along a step,
  /// where t is its kinetic energy over its mass.
  FLUENCE_FUNCTION static double energy_along(EmittingStep const& step, double along) {
    auto const range = [](double t) { return exec::quotient(t * t, t + 1); };
    double const left = interpolate(range(step.start_energy), range(step.end_energy), along);
    return 0.5 * (left + std::sqrt(left * (left + 4)));
  }
};

}  // namespace fluence::transport
