#pragma once

#include "core/math.hpp"
#include "core/units.hpp"

namespace fluence::transport {

/// A distance within which a function has no root, given its `value` and that over a distance s it
/// comes nearer to zero by at most `approach * s + bend * s^2`. The result has the sign of the
/// value.
FLUENCE_FUNCTION double clearance(double value, double approach, double bend) {
  double const margin = std::fabs(value);
  double const root = std::sqrt(square(approach) + 4 * bend * margin);
  double distance = infinity;
  if (approach > 0) {
    distance = 2 * margin / (approach + root);
  } else if (bend > 0) {
    distance = (root - approach) / (2 * bend);
  }
  return value > 0 ? distance : -distance;
}

}  // namespace fluence::transport
