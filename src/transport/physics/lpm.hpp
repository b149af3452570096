#pragma once

#include "transport/physics/atom.hpp"
#include "transport/physics/grid.hpp"

/// The Landau-Pomeranchuk-Migdal effect: scattering within the formation length suppresses
/// bremsstrahlung and pair production. Migdal, Phys. Rev. 103 (1956) 1811, in the approximations of
/// Stanev et al., Phys. Rev. D 25 (1982) 1291.
namespace fluence::transport {

/// The energy scale of the effect in a material.
FLUENCE_FUNCTION double lpm_energy(double radiation_length) {
  return fine_structure * square(electron_mass) / (4 * pi * hbar_c) * radiation_length;
}

/// The factors on the terms of a cross section with and without a spin flip; 1 when unsuppressed.
struct Suppression {
  double g = 1;
  double phi = 1;
};

/// Migdal's functions G(s) and phi(s).
FLUENCE_FUNCTION Suppression migdal_functions(double s) {
  double const s4 = square(square(s));
  double const phi = s < 1.55 ? 1 - std::exp(-6 * s * (1 + (3 - pi) * s) +
                                             s * s * s / polynomial(s, 0.623, 0.796, 0.658))
                              : 1 - 0.01190476 / s4;
  if (s < 0.415827) {
    double const psi = 1 - std::exp(-4 * s - 8 * s * s / polynomial(s, 1, 3.936, 4.97, -0.05, 7.5));
    return {3 * psi - 2 * phi, phi};
  }
  if (s < 1.9156) {
    return {std::tanh(polynomial(s, -0.160723, 3.755030, -1.798138, 0.672827, -0.120772)), phi};
  }
  return {1 - 0.0230655 / s4, phi};
}

/// The value of s below which the atom's size no longer matters.
FLUENCE_FUNCTION double lpm_s1(Atom const& atom) { return square(atom.cube_root_z / 184.15); }

/// Stanev's xi(s'), which gives s = s' / sqrt(xi) without iteration.
FLUENCE_FUNCTION double lpm_xi(Atom const& atom, double s_prime) {
  double const threshold = std::sqrt(2.0) * lpm_s1(atom);
  if (s_prime >= 1) return 1;
  if (s_prime <= threshold) return 2;
  double const inverse_log = 1 / std::log(threshold);
  double const h = std::log(s_prime) * inverse_log;
  return 1 + h - 0.08 * (1 - h) * h * (2 - h) * inverse_log;
}

/// The products xi G and xi phi, limited so that they never enhance the cross section.
FLUENCE_FUNCTION Suppression lpm_suppression(double s, double xi) {
  auto const [g, phi] = migdal_functions(s);
  if (xi * phi > 1 || s > 0.57) return {g / phi, 1};
  return {xi * g, xi * phi};
}

}  // namespace fluence::transport
