#pragma once

#include "properties.hpp"
#include "transport/solid/simple.hpp"

namespace fluence::test {

inline Specimen random_box(Rng& rng) {
  Vec3 const h{between(rng, 0.1, 1), between(rng, 0.1, 1), between(rng, 0.1, 1)};
  return {make_box(h), [=](Vec3 p) {
            return std::fabs(p.x) <= h.x && std::fabs(p.y) <= h.y && std::fabs(p.z) <= h.z;
          }};
}

inline Specimen random_trd(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  double const x[] = {either(rng, 0, 0.1, 1), between(rng, 0.1, 1)};
  double const y[] = {between(rng, 0.1, 1), either(rng, 0, 0.1, 1)};
  return {make_trapezoid(z, {y[0], x[0], x[0]}, {y[1], x[1], x[1]}, 0, 0), [=](Vec3 p) {
            double const f = (p.z + z) / (2 * z);
            return std::fabs(p.z) <= z && std::fabs(p.x) <= std::lerp(x[0], x[1], f) &&
                   std::fabs(p.y) <= std::lerp(y[0], y[1], f);
          }};
}

/// The high end is the low one scaled, perhaps to a point. The edge at +y may have no length.
inline Specimen random_trap(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  TrapezoidEnd const low{between(rng, 0.1, 0.8), between(rng, 0.1, 0.8),
                         either(rng, either(rng, 0, 0, 1e-12), 0.1, 0.8), between(rng, -0.5, 0.5)};
  double const scale = either(rng, either(rng, 0, 0, 1e-12), 0.1, 1.2);
  TrapezoidEnd const high{scale * low.half_y, scale * low.half_x_low, scale * low.half_x_high,
                          low.shear};
  double const theta = between(rng, -0.7, 0.7);
  double const phi = between(rng, -7, 7);
  return {make_trapezoid(z, low, high, theta, phi), [=](Vec3 p) {
            Vec3 const centre = p.z * std::tan(theta) * Vec3{std::cos(phi), std::sin(phi), 0};
            Vec3 const q = (1 / std::lerp(1, scale, (p.z + z) / (2 * z))) * (p - centre);
            return std::fabs(p.z) <= z && std::fabs(q.y) <= low.half_y &&
                   std::fabs(q.x - q.y * std::tan(low.shear)) <=
                       std::lerp(low.half_x_low, low.half_x_high, (q.y / low.half_y + 1) / 2);
          }};
}

inline Specimen random_cone(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  Radii const low{either(rng, 0, 0.1, 0.5), between(rng, 0.5, 1)};
  double const outer = either(rng, 0, 0.1, 1);
  Radii const high = rng.uniform() < 0.3 ? low : Radii{outer * either(rng, 0, 0, 1.3), outer};
  AngleRange const phi = random_phi(rng);
  return {make_cone(z, low, high, phi), [=](Vec3 p) {
            double const f = (p.z + z) / (2 * z);
            double const r = std::hypot(p.x, p.y);
            return std::fabs(p.z) <= z && r >= std::lerp(low.inner, high.inner, f) &&
                   r <= std::lerp(low.outer, high.outer, f) && within(phi, p);
          }};
}

inline Specimen random_sphere(Rng& rng) {
  Radii const radii{either(rng, 0, 0.1, 0.5), between(rng, 0.6, 1)};
  AngleRange const phi = random_phi(rng);
  double const start = rng.uniform() < 0.3 ? 0 : either(rng, pi / 2, 0.1, 2.8);
  AngleRange const theta{start, either(rng, pi / 2, 0.1, pi)};
  return {make_sphere(radii, phi, theta), [=](Vec3 p) {
            double const polar = std::acos(p.z / norm(p));
            return norm(p) >= radii.inner && norm(p) <= radii.outer && within(phi, p) &&
                   polar >= theta.start && polar <= theta.start + theta.width;
          }};
}

}  // namespace fluence::test
