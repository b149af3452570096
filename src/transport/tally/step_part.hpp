#pragma once

#include "core/math.hpp"

namespace fluence::transport {

/// The part of a step between two fractions of its length.
struct StepPart {
  double begin = 0;
  double end = 1;

  FLUENCE_FUNCTION double share() const { return max(end - begin, 0.0); }

  /// A part of this part, as a part of the whole step.
  FLUENCE_FUNCTION StepPart narrowed(StepPart inner) const {
    return {interpolate(begin, end, inner.begin), interpolate(begin, end, inner.end)};
  }
};

/// What two parts have in common.
FLUENCE_FUNCTION StepPart operator&(StepPart a, StepPart b) {
  return {max(a.begin, b.begin), min(a.end, b.end)};
}

}  // namespace fluence::transport
