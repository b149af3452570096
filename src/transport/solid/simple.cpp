#include "transport/solid/simple.hpp"

#include <algorithm>

#include "transport/solid/box.hpp"
#include "transport/solid/cone.hpp"
#include "transport/solid/packer.hpp"
#include "transport/solid/sphere.hpp"

namespace fluence::transport {
namespace {

/// Angles this close are the same: files round pi.
constexpr double angle_tolerance = 1e-9;

/// The limit that excludes everything within `angle` of a pole.
Sphere::Cap exclude_near_pole(double pole, double angle) {
  using Role = Sphere::Cap::Role;
  if (angle < angle_tolerance) return {};
  if (std::fabs(angle - pi / 2) < angle_tolerance) return {Role::kept, 1, 0, -pole};
  if (angle < pi / 2) return {Role::removed, std::sin(angle), std::cos(angle), pole};
  return {Role::kept, std::sin(angle), -std::cos(angle), -pole};
}

Cone::Wall make_wall(double half_z, double low, double high) {
  double const slope = (high - low) / (2 * half_z);
  return {(low + high) / 2, slope, 1 / std::sqrt(1 + square(slope))};
}

}  // namespace

Solid make_box(Vec3 half_size) {
  require(half_size.x > 0 && half_size.y > 0 && half_size.z > 0, "its lengths must be positive");
  return pack(Box{half_size}, {-half_size, half_size});
}

Solid make_trapezoid(double half_z, TrapezoidEnd low, TrapezoidEnd high, double theta, double phi) {
  Corners corners = trapezoid_corners(half_z, low, high, axis_drift(theta, phi));
  Trapezoid const solid = fit_trapezoid(corners);
  return pack(solid, corners.extent());
}

Solid make_cone(double half_z, Radii low, Radii high, AngleRange phi) {
  require(half_z > 0, "its length along z must be positive");
  require(min(min(low.inner, high.inner), min(low.outer, high.outer)) >= 0,
          "its radii must not be negative");
  // As in Geant4, the walls may meet before they reach one of the ends.
  require(low.inner < low.outer || high.inner < high.outer,
          "its outer radius must be greater than its inner radius");
  Cone const cone{half_z, make_wall(half_z, low.inner, high.inner),
                  make_wall(half_z, low.outer, high.outer), make_wedge(phi)};
  Radii const widest{min(low.inner, high.inner), max(low.outer, high.outer)};
  return pack(cone, sector_extent(widest, phi, -half_z, half_z));
}

Solid make_sphere(Radii radii, AngleRange phi, AngleRange theta) {
  require(radii.inner >= 0, "its radii must not be negative");
  require(radii.inner < radii.outer, "its outer radius must be greater than its inner radius");
  require(theta.start >= 0 && theta.start < pi, "theta must start between 0 and 180 degrees");
  require(theta.width > 0, "the range of theta must be positive");
  Sphere const sphere{
      radii.inner,
      radii.outer,
      make_wedge(phi),
      {exclude_near_pole(1, theta.start), exclude_near_pole(-1, pi - theta.start - theta.width)}};
  double const end = min(theta.start + theta.width, pi);
  auto const [least_sine, end_sine] = std::minmax({std::sin(theta.start), std::sin(end)});
  double const most_sine = theta.start < pi / 2 && pi / 2 < end ? 1 : end_sine;
  auto const [low, high] =
      std::minmax({radii.inner * std::cos(theta.start), radii.outer * std::cos(theta.start),
                   radii.inner * std::cos(end), radii.outer * std::cos(end)});
  return pack(sphere,
              sector_extent({radii.inner * least_sine, radii.outer * most_sine}, phi, low, high));
}

Wedge make_wedge(AngleRange phi) {
  require(phi.width > 0, "the range of phi must be positive");
  if (phi.width >= 2 * pi - angle_tolerance) return {};
  double const end = phi.start + phi.width;
  return {phi.width <= pi ? Wedge::Kind::convex : Wedge::Kind::reflex, std::sin(phi.start),
          -std::cos(phi.start), -std::sin(end), std::cos(end)};
}

Extent sector_extent(Radii radii, AngleRange phi, double low_z, double high_z) {
  Extent extent = Extent::none();
  for (double const angle : {phi.start, phi.start + phi.width}) {
    extent.include(Vec3{radii.inner * std::cos(angle), radii.inner * std::sin(angle), low_z});
    extent.include(Vec3{radii.outer * std::cos(angle), radii.outer * std::sin(angle), high_z});
  }
  Wedge const wedge = make_wedge(phi);
  for (Vec3 const axis : {Vec3{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}) {
    if (wedge.height(axis) <= 0) extent.include(radii.outer * axis + Vec3{0, 0, low_z});
  }
  return extent;
}

}  // namespace fluence::transport
