#pragma once

#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// Those of a domain whose sides are complete. Nothing varies along the `invariant` axes.
std::vector<ReducedZone> find_reduced_zones(Mesh const& mesh, Domain const& domain,
                                            std::vector<Vec3> const& invariant);

}  // namespace fluence::radiation
