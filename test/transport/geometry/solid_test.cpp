#include "transport/geometry/solid.hpp"

#include <functional>

#include "support/catch.hpp"
#include "transport/physics/random.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// A solid, and its definition written out directly.
struct Sample {
  Solid solid;
  std::function<bool(Vec3)> contains;
};

double between(Rng& rng, double low, double high) { return low + (high - low) * rng.uniform(); }

/// Half of the values are the awkward special one.
double either(Rng& rng, double special, double low, double high) {
  return rng.uniform() < 0.5 ? special : between(rng, low, high);
}

AngleRange random_phi(Rng& rng) {
  double const start = either(rng, 0, -7, 7);
  return {start, rng.uniform() < 0.3 ? 2 * pi : either(rng, pi, 0.1, 6.2)};
}

bool within(AngleRange phi, Vec3 p) {
  return std::fmod(std::atan2(p.y, p.x) - phi.start + 8 * pi, 2 * pi) <= phi.width;
}

Sample random_box(Rng& rng) {
  Vec3 const h{between(rng, 0.1, 1), between(rng, 0.1, 1), between(rng, 0.1, 1)};
  return {make_box(h), [=](Vec3 p) {
            return std::fabs(p.x) <= h.x && std::fabs(p.y) <= h.y && std::fabs(p.z) <= h.z;
          }};
}

Sample random_trd(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  double const x[] = {either(rng, 0, 0.1, 1), between(rng, 0.1, 1)};
  double const y[] = {between(rng, 0.1, 1), either(rng, 0, 0.1, 1)};
  return {make_trapezoid(z, {y[0], x[0], x[0]}, {y[1], x[1], x[1]}, 0, 0), [=](Vec3 p) {
            double const f = (p.z + z) / (2 * z);
            return std::fabs(p.z) <= z && std::fabs(p.x) <= std::lerp(x[0], x[1], f) &&
                   std::fabs(p.y) <= std::lerp(y[0], y[1], f);
          }};
}

Sample random_cone(Rng& rng) {
  double const z = between(rng, 0.1, 1);
  Radii const low{either(rng, 0, 0.1, 0.5), between(rng, 0.5, 1)};
  double const outer = either(rng, 0, 0.1, 1);
  Radii const high = rng.uniform() < 0.3 ? low : Radii{outer * either(rng, 0, 0, 1), outer};
  AngleRange const phi = random_phi(rng);
  return {make_cone(z, low, high, phi), [=](Vec3 p) {
            double const f = (p.z + z) / (2 * z);
            double const r = std::hypot(p.x, p.y);
            return std::fabs(p.z) <= z && r >= std::lerp(low.inner, high.inner, f) &&
                   r <= std::lerp(low.outer, high.outer, f) && within(phi, p);
          }};
}

Sample random_sphere(Rng& rng) {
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

void check_ray(Sample const& sample, Ray const& ray, Rng& rng) {
  std::visit(
      [&](auto const& solid) {
        bool const inside = sample.contains(ray.origin);
        double const height = solid.height(ray.origin);
        double const distance =
            inside ? solid.passage(ray).distance_out() : solid.passage(ray).distance_in();
        CAPTURE(inside, height, distance);
        REQUIRE((height <= 0) == inside);
        REQUIRE(std::fabs(height) <= distance + 1e-12);
        if (inside) REQUIRE(extent_of(sample.solid).contains(ray.origin));
        bool unchanged = true;
        for (int i = 0; i < 20; ++i) {
          unchanged =
              unchanged && sample.contains(ray.at(min(distance, 5.0) * rng.uniform())) == inside;
        }
        REQUIRE(unchanged);
        if (distance == infinity) return;
        REQUIRE(sample.contains(ray.at(distance - 1e-9)) == inside);
        REQUIRE(sample.contains(ray.at(distance + 1e-9)) != inside);
      },
      sample.solid);
}

}  // namespace

TEST_CASE("Containment, safety and distances agree with each solid's definition") {
  auto const make = GENERATE(&random_box, &random_trd, &random_cone, &random_sphere);
  Rng rng({.seed = 3});
  for (int shape = 0; shape < 300; ++shape) {
    Sample const sample = make(rng);
    for (int i = 0; i < 200; ++i) {
      CAPTURE(sample.solid.index(), shape, i);
      std::vector<Vec3> const directions{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, sample_isotropic(rng)};
      Vec3 const origin = between(rng, 0, 1.5) * sample_isotropic(rng);
      check_ray(sample, {origin, directions[min(i % 10, 3)]}, rng);
    }
  }
}

TEST_CASE("A thin wire is found from a kilometre away") {
  Cone const wire = std::get<Cone>(make_cone(1, {0, 1e-3}, {0, 1e-3}, {0, 2 * pi}));
  CHECK_THAT(wire.passage({{-1e5, 6e-4, 0}, {1, 0, 0}}).distance_in(),
             WithinAbs(1e5 - 8e-4, 1e-10));
}

}  // namespace fluence::test
