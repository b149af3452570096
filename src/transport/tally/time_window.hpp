#pragma once

#include "core/units.hpp"
#include "exec/hints.hpp"
#include "transport/tally/step_part.hpp"

namespace fluence::transport {

/// The times from `open` to just before `close`.
struct TimeWindow {
  double open = -infinity;
  double close = infinity;

  bool is_limited() const { return close < infinity; }

  FLUENCE_FUNCTION bool contains(double time) const { return open <= time && time < close; }

  /// The part of a step that lies within it, taking the speed as constant along the step.
  FLUENCE_FUNCTION StepPart part_of(double start_time, double end_time) const {
    double const duration = end_time - start_time;
    if (!(duration > 0)) return {0, contains(start_time) ? 1.0 : 0.0};
    double const inverse = exec::quotient(1, duration);
    return {open <= start_time ? 0 : (open - start_time) * inverse,
            close >= end_time ? 1 : (close - start_time) * inverse};
  }
};

}  // namespace fluence::transport
