#pragma once

#include "radiation/state/view.hpp"

namespace fluence::radiation {

/// A change to the radiation between steps: it is scaled, and isotropic radiation is added. The
/// arrays are on the device, and an empty one has no effect.
struct FluxChange {
  Span<double> corner_factors = {};
  Span<double> factors = {};    ///< by zone and group
  Span<double> additions = {};  ///< to the scalar flux; likewise

  /// `at` is the place of the corner's zone and the group.
  FLUENCE_FUNCTION double factor(std::uint32_t corner, std::uint32_t at) const {
    return (corner_factors.size > 0 ? corner_factors[corner] : 1) *
           (factors.size > 0 ? factors[at] : 1);
  }
  FLUENCE_FUNCTION double addition(std::uint32_t at) const {
    return additions.size > 0 ? additions[at] : 0;
  }
};

/// Integrals over a zone's volume, the directions and the groups, of the angular flux times:
struct FluxMoments {
  double first[3];      ///< the direction
  double collided[3];   ///< the direction and the opacity
  double second[3][3];  ///< two components of the direction, of which the first is not the later
};

}  // namespace fluence::radiation
