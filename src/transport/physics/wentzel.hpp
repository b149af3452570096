#pragma once

#include "transport/physics/elastic_table.hpp"

/// Multiple scattering at high energies, in the manner of Geant4's Wentzel VI model (Ivanchenko et
/// al., J. Phys. Conf. Ser. 219 (2010) 032045): the few hardest collisions of a step are sampled
/// singly, and the rest add up to a Gaussian. Unlike Urban's model, it has the true tail, and the
/// nuclei's size.
namespace fluence::transport {

/// As in G4EmStandardPhysics.
inline constexpr float single_coulomb_energy = 100 * units::mev;

class WentzelAngles {
 public:
  /// `tau` is the step's length in transport mean free paths.
  FLUENCE_FUNCTION WentzelAngles(ElasticRow const& row, float tau)
      : row_(row), tau_(tau), split_(row.knots[row.knot_with(1 / tau)]) {}

  FLUENCE_FUNCTION float sample_versine(Rng& rng) const {
    float versine = min(-single::expm1(-tau_ * split_.share_below) * rng.exponential(), 2.0F);
    for (int left = rng.poisson(min(tau_ * split_.beyond, most_hard)); left > 0; --left) {
      float const hard = min(row_.versine_with(split_.beyond * rng.fraction()), 2.0F);
      // The law of cosines on a sphere.
      float const sines = std::sqrt(versine * (2 - versine)) * std::sqrt(hard * (2 - hard));
      versine =
          clamp(versine + hard - versine * hard + sines * single::cos(rng.angle()), 0.0F, 2.0F);
    }
    return versine;
  }

 private:
  /// There are 1 or 2 on average, unless the step is so long that the nuclei's size decides.
  static constexpr float most_hard = 15;

  ElasticRow const& row_;
  float tau_;
  ElasticRow::Knot split_;
};

}  // namespace fluence::transport
