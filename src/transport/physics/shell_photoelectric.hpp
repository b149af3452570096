#pragma once

#include "transport/physics/photoelectric.hpp"
#include "transport/physics/relaxation.hpp"

/// Photoelectric absorption by a shell, chosen with Kissel's partial cross sections. The atom then
/// relaxes.
namespace fluence::transport {

/// The index of the shell, or `shells.size` for one whose binding is negligible. Each open shell,
/// deepest first, takes its share of what the deeper ones leave.
FLUENCE_FUNCTION std::uint32_t sample_absorbing_shell(Span<Shell const> shells, double energy,
                                                      Rng& rng) {
  for (std::uint32_t i = 0; i < shells.size; ++i) {
    Shell const& shell = shells[i];
    if (energy < shell.binding) continue;
    float const place =
        absorption_share_steps * std::sqrt(static_cast<float>(shell.binding / energy));
    std::uint32_t const step = min<std::uint32_t>(place, absorption_share_steps - 1);
    float const share =
        interpolate(shell.absorption_shares[step], shell.absorption_shares[step + 1], place - step);
    if (rng.fraction() < share) return i;
  }
  return shells.size;
}

struct ShellPhotoelectric : Photoelectric {
  static constexpr std::uint32_t most_products = 1 + most_relaxation_products;

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& target, Rng& rng,
                                        Products& products) {
    Span<Shell const> const shells = target.matter.atoms.of(*target.element);
    std::uint32_t const shell = sample_absorbing_shell(shells, photon.energy, rng);
    double const energy = photon.energy - (shell < shells.size ? shells[shell].binding : 0);
    double const versine = sample_sauter_versine(energy, rng);
    products.emit({deflect(photon.direction, versine, rng.angle()), energy, Species::electron});
    if (shell < shells.size) relax(target, shell, rng, products);
  }
};

}  // namespace fluence::transport
