#pragma once

#include "radiation/sweep/cell/zone_task.hpp"

namespace fluence::radiation {

/// In a linear discontinuous zone, the share of a corner's collisions and source that is taken at
/// the zone's mean rather than at the corner. With 4/5 a tetrahedron has its exact mass matrix,
/// which is the more accurate where the zone is thin. With 0 the matrix is lumped, which does not
/// oscillate where the zone is thick. Half way is at about one mean free path along an edge.
template <int N>
FLUENCE_FUNCTION Lanes<N> unlumped_share(ZoneTask<N> const& zone) {
  Lanes<N> const depth = 8 * zone.width() * zone.opacity();
  return 0.8 / multiply_add(depth, depth, 1);
}

}  // namespace fluence::radiation
