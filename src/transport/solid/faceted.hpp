#pragma once

#include "transport/solid/outline.hpp"
#include "transport/solid/solid.hpp"

/// Makes the solids that are given by lists of planes or corners. Each is of the cheapest kind
/// that will do.
namespace fluence::transport {

struct ZPlane {
  double z = 0;
  Radii radii;
};

/// The corners of a polygon, in either order. Those of a polycone or polyhedra are (r, z).
using Polygon = std::vector<Outline::Point>;

/// As in Geant4, a range of phi that is not positive is a full turn.
Solid make_polycone(std::vector<ZPlane> const& planes, AngleRange phi);
Solid make_generic_polycone(Polygon const& corners, AngleRange phi);

/// The radii are those of the middles of the sides.
Solid make_polyhedra(std::vector<ZPlane> const& planes, AngleRange phi, int sides);

/// The radii are those of the edges between the sides.
Solid make_generic_polyhedra(Polygon corners, AngleRange phi, int sides);

}  // namespace fluence::transport
