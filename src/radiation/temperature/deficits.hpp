#pragma once

#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// Amounts of something that is conserved, `width` for each zone, and room to work on them.
struct ZoneAmounts {
  std::uint32_t width = 1;
  double* surpluses = nullptr;  ///< by zone, like the next two; never negative
  double* deficits = nullptr;   ///< likewise
  double* requests = nullptr;
  double* published = nullptr;  ///< by corner and ghost

  FLUENCE_FUNCTION void set(std::uint32_t i, double amount) const {
    surpluses[i] = amount > 0 ? amount : 0;
    deficits[i] = amount > 0 ? 0 : -amount;
  }
};

/// Sums over the whole mesh.
struct SignedSums {
  double surplus = 0;
  double deficit = 0;

  double net() const { return surplus - deficit; }
};

/// Over all of each zone's amounts, or each apart. All ranks make these calls together.
SignedSums sum_by_sign(State const& state, ZoneAmounts const& amounts);
std::vector<SignedSums> sum_components_by_sign(State const& state, ZoneAmounts const& amounts);

/// Moves deficits a few zones towards where there is most, and fills them on the way. All zones act
/// at once, so the result does not depend on their order or on the ranks. Each component keeps its
/// net sum, no surplus rises or is used up, and some of the deficit may remain.
void fill_from_neighbours(State& state, ZoneAmounts const& amounts);

void scale_surpluses(StateView const& state, ZoneAmounts const& amounts, std::uint32_t component,
                     double factor);

}  // namespace fluence::radiation
