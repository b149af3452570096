#include "transport/solid/curved.hpp"

#include "transport/solid/boolean.hpp"
#include "transport/solid/packer.hpp"
#include "transport/solid/quadric.hpp"
#include "transport/solid/simple.hpp"
#include "transport/solid/torus.hpp"

namespace fluence::transport {
namespace {

constexpr AngleRange all_round{0, 2 * pi};

/// An intersection, in a smaller box than its operands' boxes imply.
Solid intersect_within(Extent const& extent, std::vector<Operand> operands) {
  Solid::Body body = make_intersection(std::move(operands)).body();
  body.extent = extent;
  return Solid(std::move(body));
}

/// With no factor below 1, the distances of the round solid are safe as they stand.
Solid stretch_round(Solid const& round, Vec3 factors) {
  if (factors.x == 1 && factors.y == 1 && factors.z == 1) return round;
  return make_transformed(round, Transform::scaling(factors));
}

/// A cube that stands for a half-space, within `reach` of a point on its plane.
Operand cube_behind(Vec3 point, Vec3 normal, double reach) {
  return {make_box({reach, reach, reach}),
          {point - reach * normal, from_frame_of(normal, {1, 0, 0}),
           from_frame_of(normal, {0, 1, 0}), normal}};
}

/// The greatest `gradient . p` in a sector of a ring at z = 0.
double most_in_sector(Radii radii, AngleRange phi, Vec3 gradient) {
  phi.start -= std::atan2(gradient.y, gradient.x);
  return std::hypot(gradient.x, gradient.y) * sector_extent(radii, phi, 0, 0).high.x;
}

}  // namespace

Solid make_cut_tube(double half_z, Radii radii, AngleRange phi, Vec3 low_normal, Vec3 high_normal) {
  Solid square_cut = make_cone(half_z, radii, radii, phi);
  Vec3 const low = direction_along(low_normal).value_or(Vec3{0, 0, -1});
  Vec3 const high = direction_along(high_normal).value_or(Vec3{0, 0, 1});
  require(low.z < -1e-9 && high.z > 1e-9, "the normals of its ends must point out of it, along z");
  if (low.x == 0 && low.y == 0 && high.x == 0 && high.y == 0) return square_cut;

  // How fast each end moves outwards across the tube.
  Vec3 const low_gain = (1 / low.z) * low;
  Vec3 const high_gain = (-1 / high.z) * high;
  // Geant4 looks every 12 degrees, so it lets the ends cross by up to 0.6%.
  require(0.994 * most_in_sector(radii, phi, -low_gain - high_gain) <= 2 * half_z,
          "its ends cross each other");
  double const low_z = -half_z - most_in_sector(radii, phi, low_gain);
  double const high_z = half_z + most_in_sector(radii, phi, high_gain);
  double const reach = 2 * (max(std::fabs(low_z), std::fabs(high_z)) + half_z + radii.outer);
  return intersect_within(sector_extent(radii, phi, low_z, high_z),
                          {{make_cone(reach, radii, radii, phi)},
                           cube_behind({0, 0, -half_z}, low, reach),
                           cube_behind({0, 0, half_z}, high, reach)});
}

Solid make_elliptical_tube(Vec3 half_size) {
  double const radius = min(half_size.x, half_size.y);
  require(radius > 0, "its semi-axes must be positive");
  return stretch_round(make_cone(half_size.z, {0, radius}, {0, radius}, all_round),
                       {half_size.x / radius, half_size.y / radius, 1});
}

Solid make_ellipsoid(Vec3 semi_axes, double low_z, double high_z) {
  auto const [a, b, c] = semi_axes;
  double const radius = min(min(a, b), c);
  require(radius > 0, "its semi-axes must be positive");
  require(max(low_z, -c) < min(high_z, c), "its cuts in z leave nothing of it");
  Solid whole = stretch_round(make_sphere({0, radius}, all_round, {0, pi}),
                              {a / radius, b / radius, c / radius});
  if (low_z <= -c && high_z >= c) return whole;

  double const widest = std::sqrt(1 - square(clamp(0.0, low_z, high_z) / c));
  Extent const slab{{-2 * a, -2 * b, max(low_z, -2 * c)}, {2 * a, 2 * b, min(high_z, 2 * c)}};
  return intersect_within(
      slab.shared_with({{-widest * a, -widest * b, -c}, {widest * a, widest * b, c}}),
      {{whole}, {make_box(0.5 * slab.size()), {slab.centre()}}});
}

Solid make_elliptical_cone(double half_z, double slope_x, double slope_y, double apex_z) {
  double const slope = min(slope_x, slope_y);
  require(slope > 0 && apex_z > 0, "its slopes and the height of its apex must be positive");
  double const end = min(half_z, apex_z);
  return stretch_round(
      make_cone(end, {0, slope * (apex_z + end)}, {0, slope * (apex_z - end)}, all_round),
      {slope_x / slope, slope_y / slope, 1});
}

Solid make_paraboloid(double half_z, double low_radius, double high_radius) {
  require(half_z > 0, "its length along z must be positive");
  require(min(low_radius, high_radius) >= 0, "its radii must not be negative");
  require(low_radius != high_radius, "its radii at -z and +z must differ");
  double const growth = (square(high_radius) - square(low_radius)) / (2 * half_z);
  Quadric const wall(1, {}, {0, 0, -growth}, -(square(high_radius) + square(low_radius)) / 2);
  return pack(QuadricSlab<2>{0, half_z, {wall, {}}},
              sector_extent({0, max(low_radius, high_radius)}, all_round, -half_z, half_z));
}

Solid make_hyperboloid(double half_z, Radii waist, double inner_stereo, double outer_stereo) {
  require(half_z > 0, "its length along z must be positive");
  require(waist.inner >= 0, "its radii must not be negative");
  double const inner_slope = std::tan(inner_stereo);
  double const outer_slope = std::tan(outer_stereo);
  // Only the tangents matter. That of a rounded right angle is huge rather than infinite.
  require(std::hypot(inner_slope, outer_slope) < 1e9, "its stereo angles must not be right angles");
  Radii const ends{std::hypot(waist.inner, inner_slope * half_z),
                   std::hypot(waist.outer, outer_slope * half_z)};
  require(waist.inner < waist.outer && ends.inner <= ends.outer * (1 + 1e-12),
          "its outer radius must be greater than its inner radius, up to its ends");
  QuadricSlab<2> solid{0, half_z, {within_hyperboloid(waist.outer, outer_slope), {}}};
  if (ends.inner > 0) solid.faces[1] = within_hyperboloid(waist.inner, inner_slope).complement();
  return pack(solid, sector_extent(ends, all_round, -half_z, half_z));
}

Solid make_torus(double sweep, Radii radii, AngleRange phi) {
  require(radii.inner >= 0, "its radii must not be negative");
  require(radii.inner < radii.outer, "its outer radius must be greater than its inner radius");
  require(radii.outer < sweep, "its swept radius must be greater than its outer radius");
  auto const extent_of = [&](double radius, AngleRange range) {
    return sector_extent({sweep - radius, sweep + radius}, range, -radius, radius);
  };
  auto const ring = [&](double radius) {
    return pack(Torus{sweep, radius}, extent_of(radius, all_round));
  };
  std::vector<Operand> parts{{ring(radii.outer)}};
  if (radii.inner > 0) parts.push_back({.solid = ring(radii.inner), .complement = true});
  if (make_wedge(phi).kind != Wedge::Kind::full_turn) {
    parts.push_back({make_cone(4 * sweep, {0, 4 * sweep}, {0, 4 * sweep}, phi)});
  }
  if (parts.size() == 1) return parts[0].solid;
  return intersect_within(extent_of(radii.outer, phi), std::move(parts));
}

Quadric within_hyperboloid(double waist, double slope) {
  return {1, {0, 0, -square(slope)}, {}, -square(waist)};
}

}  // namespace fluence::transport
