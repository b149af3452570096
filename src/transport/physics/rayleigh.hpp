#pragma once

#include <vector>

#include "core/span.hpp"
#include "transport/material/element_data.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/particle.hpp"
#include "transport/physics/random.hpp"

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

FLUENCE_FUNCTION Outcome scatter_rayleigh(Particle const& photon, Span<double const> integral,
                                          Rng& rng) {
  double const backward = 4 * square(photon.energy);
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
  return {{deflect(photon.direction, versine, rng.angle()), photon.energy, Species::photon}};
}

}  // namespace fluence::transport
