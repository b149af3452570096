#pragma once

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// Light in proportion to the visible energy, in up to three components.
struct Scintillation {
  static constexpr int most_components = 3;

  float yield = 0;       ///< photons for each MeV
  float resolution = 1;  ///< the spread of their number, over that of a Poisson distribution
  float shares_up_to[most_components] = {};
  Luminescence components[most_components];

  static Scintillation read(MaterialOptics const& source);

  /// As in Geant4, `resolution` counts only where a step makes over ten.
  FLUENCE_FUNCTION double sample_count(double visible_energy, Rng& rng) const {
    double const mean = yield * visible_energy;
    if (mean <= 10) return sample_poisson(mean, rng);
    // Rounding at random keeps the mean, where there is no spread.
    double const count = mean + resolution * std::sqrt(mean) * rng.normal();
    return max(std::floor(count + (resolution > 0.5F ? 0.5 : rng.uniform())), 0.0);
  }

  FLUENCE_FUNCTION Luminescence const& sample_component(Rng& rng) const {
    float const level = rng.fraction();
    int index = 0;
    while (level >= shares_up_to[index]) ++index;
    return components[index];
  }
};

}  // namespace fluence::transport
