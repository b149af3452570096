#pragma once

#include "transport/physics/bremsstrahlung.hpp"

/// Bremsstrahlung whose angles depend on the photon's energy and on screening: formula 2BS of Koch
/// and Motz, Rev. Mod. Phys. 31 (1959) 920, with its small angles extended to the whole sphere as
/// in EGSnrc (report PIRS-701).
namespace fluence::transport {

/// Z^(2/3) / 111^2, averaged over a medium's elements as they radiate.
FLUENCE_FUNCTION double koch_motz_screening(Span<Radiator const> elements) {
  double sum = 0;
  double weights = 0;
  for (Radiator const& element : elements) {
    double const weight = element.density * element.atom.z * (element.atom.z + 1);
    sum += weight * square(element.atom.cube_root_z / 111);
    weights += weight;
  }
  return sum / weights;
}

/// The versine of the angle of a photon of energy `k`, from a lepton of kinetic `energy`. The
/// formula's (gamma theta)^2 is y = beta (1 + beta) gamma^2 (1 - cos(theta)). That is proposed with
/// the density 1 / (1 + y)^2, and the rest of the formula accepts it.
FLUENCE_FUNCTION double sample_koch_motz_versine(double energy, double k, double screening,
                                                 Rng& rng) {
  constexpr int most_attempts = 1000;
  double const gamma = 1 + energy / electron_mass;
  double const beta = std::sqrt(beta_squared(energy));
  double const greatest = 2 * beta * (1 + beta) * square(gamma);
  double const kept = (energy - k + electron_mass) / (energy + electron_mass);
  double const least_transfer2 = square(k / (2 * gamma * (energy - k + electron_mass)));
  auto const logarithm = [&](double y) {
    return -std::log(least_transfer2 + screening / square(1 + y));
  };
  auto const shape = [&](double x, double log) {
    return (1 + square(kept)) * log - square(1 + kept) + (4 - log) * x;
  };
  // The shape grows with the logarithm, and is linear in x, which is from 0 to `kept`.
  double const widest = logarithm(greatest);
  double const bound = max(shape(0, widest), shape(kept, widest));
  double y = 0;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    double const u = rng.uniform();
    y = u * greatest / (1 + greatest * (1 - u));
    if (bound * rng.uniform() <= shape(4 * kept * y / square(1 + y), logarithm(y))) break;
  }
  return 2 * y / greatest;
}

/// The lepton keeps its direction: the atom takes the recoil, and elastic scattering already has
/// the deflections of the collisions that radiate.
struct KochMotzBremsstrahlung : Bremsstrahlung {
  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& incident, Target const& target, Rng& rng,
                                        Products& products) {
    double const k = sample_photon_energy(incident, target, rng);
    if (k == 0) return;
    double const screening = koch_motz_screening(target.matter.radiating(target.medium).radiators);
    double const versine = sample_koch_motz_versine(incident.energy, k, screening, rng);
    incident.energy -= k;
    products.emit({deflect(incident.direction, versine, rng.angle()), k, Species::photon});
  }
};

}  // namespace fluence::transport
