#pragma once

#include "transport/solid/corners.hpp"
#include "transport/solid/solid.hpp"
#include "transport/solid/wedge.hpp"

/// Makes boxes, trapezoids, cones and spheres.
namespace fluence::transport {

Solid make_box(Vec3 half_size);

/// The line from the centre of the `low` end to that of the `high` end has the angles theta, phi.
Solid make_trapezoid(double half_z, TrapezoidEnd low, TrapezoidEnd high, double theta, double phi);

/// A tube is a cone with the same radii at both ends.
Solid make_cone(double half_z, Radii low, Radii high, AngleRange phi);

Solid make_sphere(Radii radii, AngleRange phi, AngleRange theta);

/// A range within rounding of a full turn, or wider, is a full turn.
Wedge make_wedge(AngleRange phi);

/// The smallest box that holds a sector of a tube along z.
Extent sector_extent(Radii radii, AngleRange phi, double low_z, double high_z);

}  // namespace fluence::transport
