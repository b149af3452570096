#pragma once

#include <cstdint>

namespace fluence::radiation {

/// The angular derivative of one ordinate, in RZ or a sphere.
///
/// As a ray goes on, its cosine to the radius only rises. So each *ring* of ordinates, which have
/// the same cosine to the axis, is swept in that order. It begins with a *starting direction*,
/// which points straight at the axis and so never turns. Each ordinate hands on the *half-angle
/// flux* between it and the next, and the last of those is the flux of the *finishing direction*.
struct AngularTerm {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// A corner loses this times its net radial area, times its flux less the half-angle flux before.
  double coupling = 0;

  /// The half-angle flux after is its flux, plus this times that difference.
  double extrapolation = 0;

  std::uint32_t ring = none;
  std::uint32_t previous = none;  ///< the ordinate before it in the ring
  bool finishes = false;
};

}  // namespace fluence::radiation
