#pragma once

#include <functional>

#include "support/catch.hpp"
#include "transport/physics/random.hpp"
#include "transport/solid/host_solid.hpp"

/// What must hold of every solid, checked on random ones.
namespace fluence::test {

using namespace transport;

/// A solid, and its definition written out directly.
struct Specimen {
  Solid solid;
  std::function<bool(Vec3)> contains;
};

inline double between(Rng& rng, double low, double high) {
  return low + (high - low) * rng.uniform();
}

/// Half of the values are the awkward special one.
inline double either(Rng& rng, double special, double low, double high) {
  return rng.uniform() < 0.5 ? special : between(rng, low, high);
}

inline AngleRange random_phi(Rng& rng) {
  double const start = either(rng, 0, -7, 7);
  return {start, rng.uniform() < 0.3 ? 2 * pi : either(rng, pi, 0.1, 6.2)};
}

inline bool within(AngleRange phi, Vec3 p) {
  return std::fmod(std::atan2(p.y, p.x) - phi.start + 8 * pi, 2 * pi) <= phi.width;
}

inline void check_ray(Specimen const& specimen, HostSolid const& host_solid, Ray const& ray,
                      Rng& rng) {
  bool const inside = specimen.contains(ray.origin);
  double const height = host_solid.height(ray.origin);
  double const distance = inside ? host_solid.distance_out(ray) : host_solid.distance_in(ray);
  CAPTURE(inside, height, distance);
  REQUIRE((height <= 0) == inside);
  REQUIRE(std::fabs(height) <= distance + 1e-12);
  if (inside) REQUIRE(specimen.solid.extent().contains(ray.origin));
  bool unchanged = true;
  for (int i = 0; i < 10; ++i) {
    Vec3 const on_ray = ray.at(min(distance, 5.0) * rng.uniform());
    Vec3 const in_safety = ray.origin + 0.999999 * height * sample_isotropic(rng);
    unchanged =
        unchanged && specimen.contains(on_ray) == inside && specimen.contains(in_safety) == inside;
  }
  REQUIRE(unchanged);
  if (distance == infinity) return;
  REQUIRE(specimen.contains(ray.at(distance - 1e-9)) == inside);
  REQUIRE(specimen.contains(ray.at(distance + 1e-9)) != inside);

  // A track stands just past the surface, and must find its way on from there.
  Ray const next{ray.at(distance + 1e-9), ray.direction};
  REQUIRE((host_solid.height(next.origin) <= 0) != inside);
  double const further = inside ? host_solid.distance_in(next) : host_solid.distance_out(next);
  REQUIRE(further > 0);
  if (further < infinity) REQUIRE(specimen.contains(next.at(further + 1e-9)) == inside);
}

/// `make` gives solids that lie within about 1.5 cm of the origin.
inline void check_properties(std::function<Specimen(Rng&)> const& make, int solids = 200) {
  Rng rng({.seed = 3});
  for (int number = 0; number < solids; ++number) {
    Specimen const specimen = make(rng);
    HostSolid const host_solid(specimen.solid);
    for (int i = 0; i < 200; ++i) {
      CAPTURE(specimen.solid.body().kind, number, i);
      std::vector<Vec3> const directions{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, sample_isotropic(rng)};
      Vec3 const origin = between(rng, 0, 1.5) * sample_isotropic(rng);
      check_ray(specimen, host_solid, {origin, directions[min(i % 10, 3)]}, rng);
    }
  }
}

}  // namespace fluence::test
