#pragma once

#include "radiation/problem/formula.hpp"

namespace fluence::radiation {

/// The numbers from `low` to `high`, either of which may be infinite.
struct Range {
  double low = 0;
  double high = 0;
};

/// Bounds on a formula while its variable is in a range, by interval arithmetic (Moore, 1966). Up
/// to rounding they hold every value, however narrow a peak, and they tighten as the range shrinks.
Range enclose(Formula const& formula, Range variable);

}  // namespace fluence::radiation
