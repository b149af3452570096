#pragma once

#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// Amounts of something that is conserved, `width` for each zone, and room to work on them.
struct ZoneAmounts {
  std::uint32_t width = 1;
  double* values = nullptr;     ///< by zone
  double* requests = nullptr;   ///< by zone
  double* published = nullptr;  ///< by corner and ghost
};

/// Sums over the whole mesh. Neither is negative.
struct SignedSums {
  double surplus = 0;  ///< of the positive amounts
  double deficit = 0;  ///< of the negative ones

  double net() const { return surplus - deficit; }
};

/// Over all of each zone's amounts, or one of them. All ranks make these calls together.
SignedSums sum_by_sign(State const& state, ZoneAmounts const& amounts);
SignedSums sum_by_sign(State const& state, ZoneAmounts const& amounts, std::uint32_t component);

/// Fills negative amounts from the zones around them, in proportion to what those hold, and keeps
/// each component's sum. All zones draw at once, so the result does not depend on their order or on
/// the ranks. A zone that is overdrawn draws on its own neighbours in the next of a few rounds.
/// Deficits may remain, and no amount that was positive rises.
void fill_from_neighbours(State& state, ZoneAmounts const& amounts);

/// Sets a component's negative amounts to zero, and multiplies the others by `factor`.
void clip_and_scale(StateView const& state, ZoneAmounts const& amounts, std::uint32_t component,
                    double factor);

}  // namespace fluence::radiation
