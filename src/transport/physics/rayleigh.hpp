#pragma once

#include <vector>

#include "core/span.hpp"
#include "transport/material/element_data.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/process.hpp"

/// Rayleigh scattering, with the density (1 + cos^2(theta)) F(q)^2 in solid angle.
namespace fluence::transport {

/// For the momentum transfer squared, in MeV^2.
using TransferGrid = OctaveGrid<4, -44, 12>;

/// The integral of F^2 over q^2, up to each edge of TransferGrid.
inline std::vector<double> integrate_form_factor(int z) {
  std::vector<double> integral{0};
  for (std::uint32_t bin = 0; bin < TransferGrid::bins; ++bin) {
    double const low = TransferGrid::edge(bin);
    double const high = TransferGrid::edge(bin + 1);
    double const f = form_factor(z, std::sqrt((low + high) / 2));
    integral.push_back(integral.back() + f * f * (high - low));
  }
  return integral;
}

FLUENCE_FUNCTION double sample_rayleigh_versine(double energy, Span<double const> integral,
                                                Rng& rng) {
  double const backward = 4 * square(energy);
  std::uint32_t const last = TransferGrid::bin(backward);
  double const part = (backward - TransferGrid::edge(last)) * TransferGrid::inverse_width(last);
  double const total = interpolate(integral[last], integral[last + 1], min(part, 1.0));
  double versine = 0;
  do {
    double const target = total * rng.uniform();
    std::uint32_t const bin =
        last_not_above(target, last + 1, [&](std::uint32_t i) { return integral[i]; });
    double const transfer =
        interpolate(TransferGrid::edge(bin), TransferGrid::edge(bin + 1),
                    (target - integral[bin]) / (integral[bin + 1] - integral[bin]));
    versine = 2 * transfer / backward;
  } while (2 * rng.uniform() > 1 + square(1 - versine));
  return versine;
}

struct Rayleigh : ProcessDefaults {
  static constexpr char const* name = "rayleigh";
  static constexpr SpeciesSet acts_on = species_set(Species::photon);
  static constexpr std::uint32_t most_products = 0;
  static constexpr bool picks_element = true;
  static constexpr int geant4_subtype = 11;

  static bool is_enabled(PhysicsOptions const& options) { return options.rayleigh; }
  static std::vector<double> tabulate_element(int z) { return integrate_form_factor(z); }

  static double cross_section(Material const& /*material*/, Constituent const& element,
                              double energy) {
    return rayleigh_cross_section(element.z, energy);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& target, Rng& rng,
                                        Products& /*products*/) {
    double const versine = sample_rayleigh_versine(photon.energy, target.element_table, rng);
    photon.direction = deflect(photon.direction, versine, rng.angle());
  }
};

}  // namespace fluence::transport
