#pragma once

#include "transport/physics/random.hpp"

namespace fluence::transport {

/// Where a primary starts.
struct SourcePoint {
  Vec3 position;
  Vec3 normal = {};  ///< outward, if it lies on a surface
};

/// A simple shape about the origin, whose points are all equally likely. A rectangle is a box with
/// no height, a disc is a cylinder with no length, and a sphere's surface is a shell with no
/// thickness.
struct SourceShape {
  enum class Kind : std::uint8_t { point, box, box_faces, sphere, cylinder, cylinder_faces };

  Kind kind = Kind::point;
  bool is_surface = false;
  double end_share = 0;  ///< of a cylinder's faces, the part of the area that its ends have
  Vec3 half_size = {};   ///< of a box; a cylinder has only z
  double inner_radius = 0;
  double radius = 0;
  Vec3 x_axis{1, 0, 0};
  Vec3 z_axis{0, 0, 1};

  FLUENCE_FUNCTION SourcePoint sample(Rng& rng) const {
    SourcePoint const local = sample_local(rng);
    return {to_global(local.position), to_global(local.normal)};
  }

 private:
  FLUENCE_FUNCTION Vec3 to_global(Vec3 v) const {
    return v.x * x_axis + v.y * cross(z_axis, x_axis) + v.z * z_axis;
  }

  FLUENCE_FUNCTION SourcePoint sample_local(Rng& rng) const {
    switch (kind) {
      case Kind::box:
        return {in_box(rng), {0, 0, 1}};
      case Kind::box_faces:
        return on_box(rng);
      case Kind::sphere:
        return in_sphere(rng);
      case Kind::cylinder:
        return {in_cylinder(rng), {0, 0, 1}};
      case Kind::cylinder_faces:
        return on_cylinder(rng);
      default:
        return {};
    }
  }

  FLUENCE_FUNCTION static double within(double half, Rng& rng) {
    return half * (2 * rng.uniform() - 1);
  }

  FLUENCE_FUNCTION static double either_sign(Rng& rng) { return rng.uniform() < 0.5 ? -1 : 1; }

  FLUENCE_FUNCTION static Vec3 around_z(Rng& rng) {
    double const angle = 2 * pi * rng.uniform();
    return {std::cos(angle), std::sin(angle), 0};
  }

  FLUENCE_FUNCTION Vec3 in_box(Rng& rng) const {
    return {within(half_size.x, rng), within(half_size.y, rng), within(half_size.z, rng)};
  }

  FLUENCE_FUNCTION SourcePoint on_box(Rng& rng) const {
    Vec3 const point = in_box(rng);
    Vec3 const areas{half_size.y * half_size.z, half_size.z * half_size.x,
                     half_size.x * half_size.y};
    double const area = rng.uniform() * (areas.x + areas.y + areas.z);
    double const sign = either_sign(rng);
    if (area < areas.x) return {{sign * half_size.x, point.y, point.z}, {sign, 0, 0}};
    if (area < areas.x + areas.y) return {{point.x, sign * half_size.y, point.z}, {0, sign, 0}};
    return {{point.x, point.y, sign * half_size.z}, {0, 0, sign}};
  }

  FLUENCE_FUNCTION SourcePoint in_sphere(Rng& rng) const {
    double const hollow = square(inner_radius / radius) * (inner_radius / radius);
    double const distance = radius * std::cbrt(interpolate(hollow, 1.0, rng.uniform()));
    double const z = within(1, rng);
    Vec3 const normal = std::sqrt(1 - z * z) * around_z(rng) + Vec3{0, 0, z};
    return {distance * normal, normal};
  }

  FLUENCE_FUNCTION Vec3 in_cylinder(Rng& rng) const {
    double const distance =
        std::sqrt(interpolate(square(inner_radius), square(radius), rng.uniform()));
    double const z = within(half_size.z, rng);
    return distance * around_z(rng) + Vec3{0, 0, z};
  }

  FLUENCE_FUNCTION SourcePoint on_cylinder(Rng& rng) const {
    if (rng.uniform() < end_share) {
      Vec3 const point = in_cylinder(rng);
      double const sign = either_sign(rng);
      return {{point.x, point.y, sign * half_size.z}, {0, 0, sign}};
    }
    Vec3 const normal = around_z(rng);
    return {radius * normal + Vec3{0, 0, within(half_size.z, rng)}, normal};
  }
};

}  // namespace fluence::transport
