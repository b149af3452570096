#pragma once

#include "radiation/quadrature/quadrature.hpp"

/// Chooses ordinates that a mesh's flat mirrors map onto each other, so that reflection is exact.
namespace fluence::radiation {

/// The reflecting faces that have about the same unit normal, or its negative.
struct MirrorFaces {
  Vec3 normal;
  double count = 0;
};

/// How to change a set of ordinates.
struct MirrorFit {
  bool is_needed = false;
  Vec3 polar_axis{0, 0, 1};  ///< where the set's z axis goes
  Vec3 x_axis{1, 0, 0};
  int sectors = 0;  ///< as for `with_sectors`; 0 keeps the azimuths
};

/// The most sectors that a fit uses. Mirrors that need more interpolate.
inline constexpr int most_sectors = 36;

MirrorFit fit_to_mirrors(Quadrature const& quadrature, std::vector<MirrorFaces> const& mirrors);

Quadrature fitted(Quadrature const& quadrature, MirrorFit const& fit);

}  // namespace fluence::radiation
