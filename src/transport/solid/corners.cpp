#include "transport/solid/corners.hpp"

#include "transport/solid/solid.hpp"

namespace fluence::transport {
namespace {

/// Corners further than this (cm) off their side's plane make it non-planar, as in Geant4.
constexpr double warp_tolerance = 1e-7;

double slope_of(double angle) {
  double const slope = std::tan(angle);
  require(std::fabs(slope) < 1e9, "it cannot lean by 90 degrees");
  return slope;
}

Quadrilateral corners_of_end(TrapezoidEnd const& end, Vec3 centre) {
  require(end.half_y >= 0 && end.half_x_low >= 0 && end.half_x_high >= 0,
          "its lengths must not be negative");
  Vec3 const up{end.half_y * slope_of(end.shear), end.half_y, 0};
  Vec3 const low{end.half_x_low, 0, 0};
  Vec3 const high{end.half_x_high, 0, 0};
  return {centre - up - low, centre - up + low, centre + up + high, centre + up - high};
}

/// The mean plane of the side at -x or +x.
Trapezoid::Side fit_x_side(Quadrilateral const& side) {
  return fit_side(side, (side[1] - side[0]) + (side[2] - side[3]));
}

}  // namespace

Extent Corners::extent() const {
  Extent extent = Extent::none();
  for (Vec3 const corner : low) extent.include(corner);
  for (Vec3 const corner : high) extent.include(corner);
  return extent;
}

Vec3 axis_drift(double theta, double phi) {
  return slope_of(theta) * Vec3{std::cos(phi), std::sin(phi), 0};
}

Corners trapezoid_corners(double half_z, TrapezoidEnd low, TrapezoidEnd high, Vec3 drift) {
  require(half_z > 0, "its length along z must be positive");
  Vec3 const axis = half_z * (drift + Vec3{0, 0, 1});
  Corners const corners{corners_of_end(low, -axis), corners_of_end(high, axis)};
  require(low.half_y + high.half_y > 0 &&
              low.half_x_low + low.half_x_high + high.half_x_low + high.half_x_high > 0,
          "its lengths along x and y must be positive at one end at least");
  return corners;
}

Trapezoid::Side fit_side(Quadrilateral const& side, Vec3 along) {
  auto const& [a, b, c, d] = side;
  // The diagonals give the same normal, but lose it to rounding when the side is narrow.
  Vec3 const normal = unit(cross(along, (d - a) + (c - b)));
  return {normal, dot(normal, 0.25 * (a + b + c + d))};
}

bool has_plane_sides(Corners const& corners) {
  auto const is_plane = [](Quadrilateral const& side) {
    return std::fabs(fit_x_side(side).height(side[0])) <= warp_tolerance;
  };
  return is_plane(corners.side(1)) && is_plane(corners.side(3));
}

Trapezoid fit_trapezoid(Corners& corners) {
  require(has_plane_sides(corners), "one of its sides is not planar");
  Trapezoid solid;
  solid.half_z = corners.high[0].z;
  // The sides at -y and +y are always plane, even when they have no width.
  solid.sides[0] = fit_side(corners.side(0), {1, 0, 0});
  solid.sides[2] = fit_side(corners.side(2), {-1, 0, 0});
  for (std::size_t const i : {1, 3}) {
    Trapezoid::Side const plane = fit_x_side(corners.side(i));
    solid.sides[i] = plane;
    for (std::size_t const j : {i, (i + 1) % 4}) {
      corners.low[j].x -= plane.height(corners.low[j]) / plane.normal.x;
      corners.high[j].x -= plane.height(corners.high[j]) / plane.normal.x;
    }
  }
  return solid;
}

}  // namespace fluence::transport
