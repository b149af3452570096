#include "curved_specimens.hpp"

namespace fluence::test {
namespace {

struct CurvedKind {
  char const* name;
  Specimen (*make)(Rng&);
  double tightness;  ///< the least ratio of the height to the distance, next to a face
};

/// A stretched solid may lose the ratio of its semi-axes.
CurvedKind each_curved_kind() {
  return GENERATE(values<CurvedKind>({{"cut tube", random_cut_tube, 0.99},
                                      {"elliptical tube", random_elliptical_tube, 0.5},
                                      {"ellipsoid", random_ellipsoid, 0.5},
                                      {"elliptical cone", random_elliptical_cone, 0.5},
                                      {"paraboloid", random_paraboloid, 0.99},
                                      {"hyperboloid", random_hyperboloid, 0.99},
                                      {"torus", random_torus, 0.99},
                                      {"ruled prism", random_ruled_prism, 0.99},
                                      {"twisted trapezoid", random_twisted_trapezoid, 0.99},
                                      {"twisted tube", random_twisted_tube, 0.99}}));
}

/// Calls `check` with rays that start inside random solids.
template <class Check>
void from_inside(CurvedKind const& kind, Check check) {
  Rng rng({.seed = 5});
  for (int number = 0; number < 20; ++number) {
    Specimen const specimen = kind.make(rng);
    HostSolid const host_solid(specimen.solid);
    for (int found = 0; found < 20;) {
      Vec3 const point = between(rng, 0, 1.5) * sample_isotropic(rng);
      if (!specimen.contains(point)) continue;
      CAPTURE(kind.name, number, found);
      check(specimen, host_solid, Ray{point, sample_isotropic(rng)}, rng);
      ++found;
    }
  }
}

Vec3 height_gradient(HostSolid const& host_solid, Vec3 p) {
  auto const along = [&](Vec3 axis) {
    return (host_solid.height(p + 1e-7 * axis) - host_solid.height(p - 1e-7 * axis)) / 2e-7;
  };
  return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
}

}  // namespace

TEST_CASE("Containment, safety and distances agree with each curved solid's definition") {
  CurvedKind const kind = each_curved_kind();
  CAPTURE(kind.name);
  check_properties(kind.make, 60);
}

TEST_CASE("Curved solids are found to 1e-9 cm from 50 m away") {
  from_inside(each_curved_kind(),
              [](auto const& specimen, auto const& host_solid, Ray ray, Rng& rng) {
                check_ray(specimen, host_solid, {ray.at(-5000), ray.direction}, rng);
              });
}

TEST_CASE("Rays that graze a curved face find it") {
  from_inside(
      each_curved_kind(), [](auto const& specimen, auto const& host_solid, Ray ray, Rng& rng) {
        Vec3 const surface = ray.at(host_solid.distance_out(ray));
        Vec3 const normal = unit(height_gradient(host_solid, surface));
        Vec3 const grazing = unit(unit(cross(normal, ray.direction)) + 1e-4 * normal);
        for (double const way : {-1, 1}) {
          check_ray(specimen, host_solid, {surface - 1e-5 * way * grazing, way * grazing}, rng);
          check_ray(specimen, host_solid, {surface - 0.3 * way * grazing, way * grazing}, rng);
        }
      });
}

TEST_CASE("The safety of a curved solid is tight") {
  CurvedKind const kind = each_curved_kind();
  double heights = 0;
  double distances = 0;
  from_inside(kind, [&](auto const&, auto const& host_solid, Ray ray, Rng& rng) {
    CHECK(norm(height_gradient(host_solid, ray.at(host_solid.distance_out(ray)))) >=
          kind.tightness);
    double nearest = infinity;
    for (int i = 0; i < 100; ++i) {
      nearest = min(nearest, host_solid.distance_out({ray.origin, sample_isotropic(rng)}));
    }
    heights -= host_solid.height(ray.origin);
    distances += nearest;
  });
  CAPTURE(kind.name);
  CHECK(heights > 0.7 * distances);
}

TEST_CASE("A thin pipe bent on a large radius is followed from wall to wall") {
  Specimen const pipe = torus_specimen(2000, {0.2, 0.25}, {-1, 5});
  HostSolid const host_solid(pipe.solid);
  Rng rng({.seed = 7});
  for (int i = 0; i < 1000; ++i) {
    double const phi = between(rng, 0, 2 * pi);
    Vec3 const outward{std::cos(phi), std::sin(phi), 0};
    Vec3 const direction =
        unit(cross(outward, {0, 0, 1}) + either(rng, 0.02, 0, 3) * sample_isotropic(rng));
    Vec3 const near = 2000 * outward + between(rng, 0, 0.4) * sample_isotropic(rng);
    CAPTURE(i);
    check_ray(pipe, host_solid, {near - either(rng, 0, 0, 5000) * direction, direction}, rng);
  }
}

TEST_CASE("Rays along a torus's axis and in its planes of symmetry have the exact distances") {
  HostSolid const ring(make_torus(3, {0, 1}, {0, 2 * pi}));
  CHECK(ring.distance_in({{0, 0, -9}, {0, 0, 1}}) == infinity);
  CHECK_THAT(ring.distance_in({{3.6, 0, -9}, {0, 0, 1}}), WithinAbs(8.2, 1e-12));
  CHECK_THAT(ring.distance_in({{0, 0, 0}, {1, 0, 0}}), WithinAbs(2, 1e-12));
  CHECK_THAT(ring.distance_in({{-1, 0, 0.6}, {1, 0, 0}}), WithinAbs(3.2, 1e-12));
  CHECK_THAT(ring.distance_out({{-3, 0, 0}, {1, 0, 0}}), WithinAbs(1, 1e-12));

  // Either side of the hole's rim, and of the circle along the top.
  CHECK_THAT(ring.distance_out({{-3, 2 + 1e-9, 0}, {1, 0, 0}}), WithinAbs(3 + std::sqrt(12), 1e-8));
  CHECK_THAT(ring.distance_out({{-3, 2 - 1e-9, 0}, {1, 0, 0}}),
             WithinAbs(3 - std::sqrt(4e-9), 1e-10));
  CHECK(ring.distance_in({{-9, 0, 1 + 1e-10}, {1, 0, 0}}) == infinity);
  CHECK_THAT(ring.distance_in({{-9, 0, 1 - 1e-10}, {1, 0, 0}}),
             WithinAbs(6 - std::sqrt(2e-10), 1e-10));
}

TEST_CASE("The box round a curved solid is tight") {
  auto const check_size = [](Solid const& solid, Vec3 size) {
    CHECK_THAT(norm(solid.extent().size() - size), WithinAbs(0, 2e-3));
  };
  check_size(make_cut_tube(5, {1, 2}, {0, pi}, {0, -1, -1}, {1, 0, 2}), {4, 2, 13});
  check_size(make_ellipsoid({1, 2, 5}, 3, 100), {1.6, 3.2, 2});
  check_size(make_torus(10, {0.5, 1}, {0, pi / 2}), {11, 11, 2});
  check_size(make_twisted_trapezoid(3, {1, 1, 1}, {1, 1, 1}, 0, 0, pi / 2),
             {std::sqrt(8), std::sqrt(8), 6});
}

}  // namespace fluence::test
