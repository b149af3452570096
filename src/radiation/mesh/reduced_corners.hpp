#pragma once

#include "radiation/mesh/corners.hpp"

namespace fluence::radiation {

/// The corners of a polygon or a segment. Each has the share of the zone's volume, and of each
/// outer face's area, that its linear or bilinear basis function gives it.
ZoneGeometry reduced_geometry_of(Mesh const& mesh, Zone const& zone);

}  // namespace fluence::radiation
