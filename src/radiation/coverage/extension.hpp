#pragma once

#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// What depends on the groups in a problem.
struct Grouping {
  std::vector<double> bounds;
  std::vector<Material> materials;

  void swap_with(Problem& problem) {
    bounds.swap(problem.bounds);
    materials.swap(problem.materials);
  }
};

/// Adds groups at either end, if the walls or the start put over 1% of the energy in doubt there
/// and the opacities are functions of E. Sources stay in the groups that were listed. Returns the
/// grouping that it has replaced, if any. All ranks call this together.
std::optional<Grouping> extend_groups(Problem& problem, Domain const& domain,
                                      parallel::World const& world);

/// The same for the bounds that an earlier run of the problem extended them to, if it did.
std::optional<Grouping> set_groups(Problem& problem, std::vector<double> bounds);

}  // namespace fluence::radiation
