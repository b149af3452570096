#pragma once

#include <array>

#include "transport/solid/extent.hpp"
#include "transport/solid/trapezoid.hpp"

/// The corners of solids that have two ends normal to z and four sides, and the planes through
/// them.
namespace fluence::transport {

using Quadrilateral = std::array<Vec3, 4>;

struct Corners {
  Quadrilateral low;
  Quadrilateral high;

  /// The corners of a side: its lower edge, then its upper edge backwards.
  Quadrilateral side(std::size_t i) const {
    return {low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]};
  }

  Extent extent() const;
};

/// One end of a trapezoid: a face normal to z, with two edges along x.
struct TrapezoidEnd {
  double half_y = 0;
  double half_x_low = 0;   ///< of the edge at -half_y
  double half_x_high = 0;  ///< of the edge at +half_y
  double shear = 0;        ///< the angle from the y axis to the line joining those edges' centres
};

/// How far a line at these polar angles moves in x and y, per cm of z.
Vec3 axis_drift(double theta, double phi);

/// The corners at each end run anticlockwise from (-x, -y).
Corners trapezoid_corners(double half_z, TrapezoidEnd low, TrapezoidEnd high, Vec3 drift);

/// The mean plane of a side, whose edges run anticlockwise in the direction `along`.
Trapezoid::Side fit_side(Quadrilateral const& side, Vec3 along);

/// Whether the sides between `trapezoid_corners` are plane, apart from rounding.
bool has_plane_sides(Corners const& corners);

/// Fits planes to `trapezoid_corners`, and moves those onto the planes if the sides were slightly
/// warped.
Trapezoid fit_trapezoid(Corners& corners);

}  // namespace fluence::transport
