#pragma once

#include "transport/solid/simple.hpp"

/// Makes the solids whose sides may twist. A twist is the whole angle from end to end.
namespace fluence::transport {

/// Joins a convex quadrilateral at -z to another at +z, with straight lines. The corners may run
/// either way round, and may coincide.
Solid make_ruled_prism(Corners corners);

/// As `make_trapezoid`, with each cross-section then turned about its centre.
Solid make_twisted_trapezoid(double half_z, TrapezoidEnd low, TrapezoidEnd high, double theta,
                             double phi, double twist);

/// At z = 0 it is a sector of a ring, `width` radians wide and centred on the x axis. Each point of
/// that moves along a straight line, and has turned by half of `twist` at the further end.
Solid make_twisted_tube(double low_z, double high_z, Radii waist, double width, double twist);

}  // namespace fluence::transport
