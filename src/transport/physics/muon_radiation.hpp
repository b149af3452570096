#pragma once

#include "transport/physics/process.hpp"
#include "transport/physics/quadrature.hpp"

/// What the bremsstrahlung and the pair production of muons have in common.
namespace fluence::transport {

inline constexpr double root_of_e = 1.6487212707001282;

/// The radius of an atom's screening, in Compton wavelengths of the electron.
FLUENCE_FUNCTION double screening_radius(Atom const& atom) {
  return (atom.z < 2 ? 202.4 : 183) / atom.cube_root_z;
}

/// The rates of transfers from `least` to `greatest`, of which those under `cut` are a continuous
/// loss. `intensity` gives the cross section for a unit of the logarithm of the transfer.
template <class Intensity>
Rates radiative_rates(Intensity const& intensity, double least, double cut, double greatest) {
  auto const over_logarithm = [](auto const& integrand, double low, double high) {
    if (low >= high) return 0.0;
    double const range = std::log(high / low);
    return integrate([&](double x) { return integrand(low * std::exp(x)); }, 0, range,
                     2 + static_cast<int>(range / 2));
  };
  return {over_logarithm(intensity, max(cut, least), greatest),
          over_logarithm([&](double transfer) { return transfer * intensity(transfer); }, least,
                         min(cut, greatest))};
}

/// Picks an element by its density times `weight(element)`. Those add up to `total`.
template <class Weight>
FLUENCE_FUNCTION Radiator const& pick_element(Span<Radiator const> elements, double total,
                                              Weight const& weight, Rng& rng) {
  double level = total * rng.uniform();
  Radiator const* element = elements.begin();
  for (; element + 1 != elements.end(); ++element) {
    level -= element->density * weight(*element);
    if (level < 0) break;
  }
  return *element;
}

/// The versine of the angle at which a muon radiates a `transfer`. As in Geant4, u = gamma theta
/// has the density u / (1 + u^2)^2, up to a limit that narrows as the muon is left with little.
FLUENCE_FUNCTION double sample_radiated_versine(double muon_energy, double transfer, Rng& rng) {
  double const total = muon_energy + muon_mass;
  double const gamma = total / muon_mass;
  double const widest2 = square(0.5 * pi * gamma * min(total / transfer - 1, 1.0));
  double const share = rng.uniform() * widest2 / (1 + widest2);
  return 2 * square(std::sin(0.5 * std::sqrt(share / (1 - share)) / gamma));
}

}  // namespace fluence::transport
