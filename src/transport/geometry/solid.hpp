#pragma once

#include <variant>

#include "transport/geometry/box.hpp"
#include "transport/geometry/cone.hpp"
#include "transport/geometry/extent.hpp"
#include "transport/geometry/sphere.hpp"
#include "transport/geometry/trapezoid.hpp"

/// Makes solids from their dimensions, in cm and radians. Impossible dimensions throw
/// std::invalid_argument with the cause.
namespace fluence::transport {

using Solid = std::variant<Box, Trapezoid, Cone, Sphere>;

/// The angles from `start` to `start + width`.
struct AngleRange {
  double start = 0;
  double width = 0;
};

/// The radii of a ring or a shell.
struct Radii {
  double inner = 0;
  double outer = 0;
};

/// One end of a trapezoid: a face normal to z, with two edges along x.
struct TrapezoidEnd {
  double half_y = 0;
  double half_x_low = 0;   ///< of the edge at -half_y
  double half_x_high = 0;  ///< of the edge at +half_y
  double shear = 0;        ///< the angle from the y axis to the line joining those edges' centres
};

Solid make_box(Vec3 half_size);

/// The line from the centre of the `low` end to that of the `high` end has the angles theta, phi.
Solid make_trapezoid(double half_z, TrapezoidEnd low, TrapezoidEnd high, double theta, double phi);

/// A tube is a cone with the same radii at both ends.
Solid make_cone(double half_z, Radii low, Radii high, AngleRange phi);

Solid make_sphere(Radii radii, AngleRange phi, AngleRange theta);

/// A box that holds a solid, in the solid's own frame.
Extent extent_of(Solid const& solid);

}  // namespace fluence::transport
