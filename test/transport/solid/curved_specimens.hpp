#pragma once

#include <algorithm>

#include "properties.hpp"
#include "transport/solid/curved.hpp"
#include "transport/solid/twisted.hpp"

namespace fluence::test {

inline Radii random_radii(Rng& rng) { return {either(rng, 0, 0.1, 0.4), between(rng, 0.5, 0.8)}; }

inline Specimen random_cut_tube(Rng& rng) {
  double const z = between(rng, 0.6, 0.9);
  Radii const radii = random_radii(rng);
  AngleRange const phi = random_phi(rng);
  Vec3 const low{either(rng, 0, -1, 1), either(rng, 0, -1, 1), -2};
  Vec3 const high{either(rng, 0, -1, 1), either(rng, 0, -1, 1), 2};
  return {make_cut_tube(z, radii, phi, low, high), [=](Vec3 p) {
            double const r = std::hypot(p.x, p.y);
            return r >= radii.inner && r <= radii.outer && within(phi, p) &&
                   dot(low, p + Vec3{0, 0, z}) <= 0 && dot(high, p - Vec3{0, 0, z}) <= 0;
          }};
}

/// No semi-axis is more than twice another.
inline Vec3 random_semi_axes(Rng& rng) {
  return {either(rng, 0.7, 0.5, 1), either(rng, 0.7, 0.5, 1), either(rng, 0.7, 0.5, 1)};
}

inline Specimen random_elliptical_tube(Rng& rng) {
  Vec3 const h = random_semi_axes(rng);
  return {make_elliptical_tube(h),
          [=](Vec3 p) { return std::hypot(p.x / h.x, p.y / h.y) <= 1 && std::fabs(p.z) <= h.z; }};
}

inline Specimen random_ellipsoid(Rng& rng) {
  Vec3 const h = random_semi_axes(rng);
  double const low = either(rng, -infinity, -0.5, 0.4);
  double const high = either(rng, infinity, 0.1, 1) + max(low, -0.5);
  return {make_ellipsoid(h, low, high), [=](Vec3 p) {
            return std::hypot(p.x / h.x, p.y / h.y, p.z / h.z) <= 1 && low <= p.z && p.z <= high;
          }};
}

inline Specimen random_elliptical_cone(Rng& rng) {
  Vec3 const h = random_semi_axes(rng);
  double const cut = between(rng, 0.2, 1.2);
  return {make_elliptical_cone(cut, h.x, h.y, h.z), [=](Vec3 p) {
            return std::hypot(p.x / h.x, p.y / h.y) <= h.z - p.z && std::fabs(p.z) <= min(cut, h.z);
          }};
}

inline Specimen random_paraboloid(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  Radii const ends = random_radii(rng);
  return {make_paraboloid(z, ends.inner, ends.outer), [=](Vec3 p) {
            return std::fabs(p.z) <= z &&
                   square(p.x) + square(p.y) <=
                       std::lerp(square(ends.inner), square(ends.outer), (p.z + z) / (2 * z));
          }};
}

inline Specimen random_hyperboloid(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  Radii const waist = random_radii(rng);
  double const outer = either(rng, 0, -1, 1);
  double const inner = either(rng, 0, 0, max(std::fabs(outer), 0.25));
  return {make_hyperboloid(z, waist, inner, outer), [=](Vec3 p) {
            double const r = std::hypot(p.x, p.y);
            return std::fabs(p.z) <= z && r >= std::hypot(waist.inner, p.z * std::tan(inner)) &&
                   r <= std::hypot(waist.outer, p.z * std::tan(outer));
          }};
}

inline Specimen torus_specimen(double sweep, Radii radii, AngleRange phi) {
  return {make_torus(sweep, radii, phi), [=](Vec3 p) {
            double const r = std::hypot(std::hypot(p.x, p.y) - sweep, p.z);
            return r >= radii.inner && r <= radii.outer && within(phi, p);
          }};
}

inline Specimen random_torus(Rng& rng) {
  double const sweep = between(rng, 0.4, 0.9);
  double const outer = sweep * (rng.uniform() < 0.2 ? 0.999 : between(rng, 0.1, 0.9));
  return torus_specimen(sweep, {outer * either(rng, 0, 0.1, 0.9), outer}, random_phi(rng));
}

/// Each corner lies in its own quadrant, or has collapsed onto the one before.
inline Specimen random_ruled_prism(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  bool const twisted = rng.uniform() < 0.8;
  Corners corners;
  for (std::size_t i = 0; i < 4; ++i) {
    double const low = i * pi / 2 + between(rng, 0, 1);
    double const high = twisted ? i * pi / 2 + between(rng, 0, 1) : low;
    corners.low[i] = {std::cos(low), std::sin(low), -z};
    corners.high[i] = {0.7 * std::cos(high), 0.7 * std::sin(high), z};
  }
  switch (rng.bits() % 6) {
    case 0:
      corners.low[1] = corners.low[0];
      corners.high[1] = corners.high[0];
      break;
    case 1:
      corners.high[3] = corners.high[2] = 0.5 * (corners.high[2] + corners.high[3]);
      break;
    case 2:
      corners.high.fill({0.1, 0.2, z});
      break;
    default:
      break;
  }
  Corners given = corners;
  if (rng.uniform() < 0.5) {
    std::ranges::reverse(given.low);
    std::ranges::reverse(given.high);
  }
  return {make_ruled_prism(given), [=](Vec3 p) {
            double const f = (p.z + z) / (2 * z);
            auto const at = [&](std::size_t i) {
              return (1 - f) * corners.low[i % 4] + f * corners.high[i % 4];
            };
            bool inside = std::fabs(p.z) <= z;
            for (std::size_t i = 0; i < 4; ++i) {
              inside = inside && cross(at(i + 1) - at(i), p - at(i)).z >= 0;
            }
            return inside;
          }};
}

inline Vec3 turned_back(Vec3 p, double angle) {
  return {p.x * std::cos(angle) + p.y * std::sin(angle),
          p.y * std::cos(angle) - p.x * std::sin(angle), p.z};
}

inline Specimen random_twisted_trapezoid(Rng& rng) {
  double const z = between(rng, 0.2, 1);
  double const x[] = {between(rng, 0.3, 0.8), between(rng, 0.3, 0.8)};
  double const y[] = {between(rng, 0.05, 0.8), between(rng, 0.05, 0.8)};
  double const flare = either(rng, 0, -0.3, 0.3);
  double const shear = either(rng, 0, -0.5, 0.5);
  double const theta = either(rng, 0, 0, 0.7);
  double const phi = between(rng, -pi, pi);
  double const twist = between(rng, -2, 2);
  auto const end = [&](int i) {
    return TrapezoidEnd{y[i], x[i] - flare * y[i], x[i] + flare * y[i], shear};
  };
  return {make_twisted_trapezoid(z, end(0), end(1), theta, phi, twist), [=](Vec3 p) {
            Vec3 const centre = p.z * std::tan(theta) * Vec3{std::cos(phi), std::sin(phi), 0};
            Vec3 const q = turned_back(p - centre, twist * p.z / (2 * z));
            double const f = (p.z + z) / (2 * z);
            return std::fabs(p.z) <= z && std::fabs(q.y) <= std::lerp(y[0], y[1], f) &&
                   std::fabs(q.x - q.y * std::tan(shear)) <= std::lerp(x[0], x[1], f) + flare * q.y;
          }};
}

inline Specimen random_twisted_tube(Rng& rng) {
  double const high = between(rng, 0.3, 1);
  double const low = either(rng, -high, -1, 0.2);
  Radii const waist = random_radii(rng);
  double const width = random_phi(rng).width;
  double const twist = between(rng, -2, 2);
  return {make_twisted_tube(low, high, waist, width, twist), [=](Vec3 p) {
            double const turn = std::atan(std::tan(twist / 2) * p.z / max(-low, high));
            double const r = std::hypot(p.x, p.y) * std::cos(turn);
            return low <= p.z && p.z <= high && r >= waist.inner && r <= waist.outer &&
                   within({turn - width / 2, width}, p);
          }};
}

}  // namespace fluence::test
