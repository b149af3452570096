#pragma once

#include "transport/physics/compton.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/relaxation.hpp"

/// Compton scattering off bound electrons. The angle follows Klein and Nishina's cross section
/// times the incoherent scattering function. The energy is Doppler broadened by the electron's
/// motion, in the impulse approximation (Ribberfors, Phys. Rev. B 12 (1975) 2067; Namito, Ban and
/// Hirayama, Nucl. Instrum. Meth. A 349 (1994) 489). The atom then relaxes.
namespace fluence::transport {

/// For the momentum transfer squared, in MeV^2.
using IncoherentGrid = OctaveGrid<2, -28, 2>;

/// For the probability that an electron's momentum exceeds each of Shell::momenta.
using ProfileGrid = OctaveGrid<2, -10, 0>;
static_assert(ProfileGrid::bins == compton_profile_steps);

/// `table` has the incoherent scattering function at the edges of IncoherentGrid.
FLUENCE_FUNCTION double incoherent_at(Span<double const> table, double transfer_squared) {
  double const first = IncoherentGrid::edge(0);
  if (transfer_squared < first) return table[0] * transfer_squared / first;
  std::uint32_t const bin = IncoherentGrid::bin(transfer_squared);
  double const part =
      (transfer_squared - IncoherentGrid::edge(bin)) * IncoherentGrid::inverse_width(bin);
  return interpolate(table[bin], table[bin + 1], min(part, 1.0));
}

FLUENCE_FUNCTION double sample_incoherent_versine(double energy, Span<double const> table,
                                                  Rng& rng) {
  auto const incoherent = [&](double kept, double versine) {
    return incoherent_at(table, square(energy) * (square(1 - kept) + 2 * kept * versine));
  };
  double const backward = incoherent(1 / (1 + 2 * energy / electron_mass), 2);
  while (true) {
    auto const [kept, versine] = sample_klein_nishina(energy, rng);
    if (backward * rng.uniform() <= incoherent(kept, versine)) return versine;
  }
}

/// The component of an electron's momentum along any axis, in units of m c.
FLUENCE_FUNCTION double sample_shell_momentum(Shell const& shell, Rng& rng) {
  float const exceeded = rng.fraction();
  std::uint32_t const bin = ProfileGrid::bin(exceeded);
  float const part = (exceeded - ProfileGrid::edge(bin)) * ProfileGrid::inverse_width(bin);
  float const size = interpolate(shell.momenta[bin], shell.momenta[bin + 1], max(part, 0.0F));
  return rng.bits() >> 31 == 0 ? size : -size;
}

/// A scattered photon's energy, and the index of the shell that it ionised.
struct DopplerScattering {
  double energy;
  std::uint32_t shell;
};

/// Tries electrons until one can be freed. If none is found, as when the transfer is far below the
/// binding energies, the electron is taken to be free and at rest, and `shell` is `shells.size`.
FLUENCE_FUNCTION DopplerScattering sample_doppler(Span<Shell const> shells, double energy,
                                                  double versine, Rng& rng) {
  constexpr int most_attempts = 64;
  constexpr double linear_range = 0.2;
  double const kept = 1 / (1 + versine * energy / electron_mass);  // off an electron at rest
  double const transfer2 = square(1 - kept) + 2 * kept * versine;  // squared, over the energy's
  // To first order the cross section is linear in the momentum (Brusa et al., Nucl. Instrum. Meth.
  // A 379 (1996) 167).
  double const slope = (transfer2 + kept * (kept - 1 + versine)) / std::sqrt(transfer2);
  double const bound = 1 + linear_range * std::fabs(slope);

  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    float const electron = shells[shells.size - 1].electrons_so_far * rng.fraction();
    std::uint32_t const shell = last_not_above(electron, shells.size, [&](std::uint32_t i) {
      return shells[i - 1].electrons_so_far;  // the search never asks for 0
    });
    double const p = sample_shell_momentum(shells[shell], rng);
    if (bound * rng.uniform() > 1 + slope * clamp(p, -linear_range, linear_range)) continue;
    double const root = std::sqrt(max(transfer2 - square(p * kept) * versine * (2 - versine), 0.0));
    double const scattered =
        energy * kept * (1 - p * p * kept * (1 - versine) + p * root) / (1 - square(p * kept));
    if (energy - scattered >= shells[shell].binding) return {scattered, shell};
  }
  return {energy * kept, shells.size};
}

struct BoundCompton : Compton {
  static constexpr std::uint32_t most_products = 1 + most_relaxation_products;
  static constexpr bool picks_element = true;

  static std::vector<double> tabulate_element(int z) {
    std::vector<double> table(IncoherentGrid::bins + 1);
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      table[i] = incoherent_function(z, std::sqrt(double{IncoherentGrid::edge(i)}));
    }
    return table;
  }

  static double cross_section(Material const& /*material*/, Constituent const& element,
                              double energy) {
    return incoherent_cross_section(element.z, energy);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& target, Rng& rng,
                                        Products& products) {
    Span<Shell const> const shells = target.matter.atoms.of(*target.element);
    double const versine = sample_incoherent_versine(photon.energy, target.element_table, rng);
    auto const [energy, shell] = sample_doppler(shells, photon.energy, versine, rng);
    Particle const scattered{deflect(photon.direction, versine, rng.angle()), energy,
                             Species::photon};
    double const binding = shell < shells.size ? shells[shell].binding : 0;
    products.emit(
        {recoil_direction(photon, scattered), photon.energy - energy - binding, Species::electron});
    if (shell < shells.size) relax(target, shell, rng, products);
    photon = scattered;
  }
};

}  // namespace fluence::transport
