#pragma once

#include "radiation/coverage/gaps.hpp"
#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// What depends on the groups in a problem.
struct Grouping {
  std::vector<double> bounds;
  std::vector<Material> materials;
  std::vector<Boundary> boundaries;

  void swap_with(Problem& problem) {
    bounds.swap(problem.bounds);
    materials.swap(problem.materials);
    boundaries.swap(problem.boundaries);
  }
};

/// Adds groups at either end, if the walls or the start put over 1% of the energy in doubt there
/// and the opacities are functions of E. Sources stay in the groups that were listed. Returns the
/// grouping that it has replaced, if any. All ranks call this together.
std::optional<Grouping> extend_groups(Problem& problem, Domain const& domain,
                                      parallel::World const& world);

/// Bounds that reach higher, if a run has stopped because matter grew too hot for the groups and
/// they can be extended. Otherwise there are none.
std::vector<double> bounds_for_heating(Problem const& problem, Shortfall const& shortfall);

/// Like `extend_groups`, for bounds that are known to extend the listed ones.
std::optional<Grouping> set_groups(Problem& problem, std::vector<double> bounds);

}  // namespace fluence::radiation
