#include "transport/field/flight.hpp"

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "transport/field/fields.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/physics/random.hpp"
#include "transport/solid/boolean.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// An electron with a response of 1 circles in this field with a radius of 1 cm, anticlockwise.
constexpr Vec3 one_tesla{0, 0, 1};
Helix const unit_circle(UniformField::of(one_tesla), 1);

struct Journey {
  Ray ray;
  NavigationState nav;
  int flights = 0;
  int crossings = 0;
  double in_first = 0;  ///< its length in volume 0
};

/// Flies a particle whose `turn_per_tesla` is `response`, with no physics.
struct Flyer {
  Geometry geometry;
  Field field;
  double response = 1;

  Journey travel(Ray const& start, double length) const {
    Navigator const navigator = geometry.view();
    FieldView const view = field.view();
    Journey journey{start, navigator.locate(start.origin)};
    NavigationState& nav = journey.nav;
    for (; length > 0 && nav.in_world(); ++journey.flights) {
      if (journey.flights > 100000) FAIL("it hangs");
      auto const fly = [&](auto const& propagator) {
        LocalRay const local = navigator.localise(nav.path, journey.ray);
        return fly_curved(navigator, nav.path, propagator, local, navigator.safety(local), length);
      };
      Flight const flight =
          view.kind == FieldKind::map
              ? fly(view.propagator<FieldKind::map>(navigator, nav, response, journey.ray))
              : fly(view.propagator<FieldKind::uniform>(navigator, nav, response, journey.ray));
      journey.ray = flight.ray;
      length -= flight.length;
      if (nav.volume == 0) journey.in_first += flight.length;
      if (flight.end != Flight::End::boundary) continue;
      nav = navigator.cross(nav, journey.ray.origin, journey.ray.direction);
      ++journey.crossings;
    }
    return journey;
  }
};

/// Makes its test run twice (by GENERATE): with the helix, and with the map's integrator.
Flyer in_constant(Detector const& detector, Vec3 field = one_tesla, double response = 1) {
  bool const as_map = GENERATE(false, true);
  UNSCOPED_INFO("as a map: " << as_map);
  return {Geometry(detector), make_constant(detector, field, as_map), response};
}

/// A vacuum, with one solid in it that is volume 0.
Detector holding(Solid const& solid, Vec3 place) {
  Detector detector;
  add_volume(detector, "G4_Galactic", solid);
  std::vector<Daughter> daughters(1);
  daughters[0].transform.origin = place;
  add_volume(detector, "G4_Galactic", make_box({2000, 2000, 2000}), daughters);
  return detector;
}

/// Runs its test twice, to show that the error follows the tolerance.
double vary_tolerance(Flyer& flyer) {
  return flyer.field.local_fields[0].grid.tolerance *= GENERATE(1.0, 0.01);
}

Detector empty_hall() { return holding(make_box({1, 1, 1}), {0, 0, -1990}); }

}  // namespace

TEST_CASE("A helix has the radius p / (0.3 B), and the sense of the Lorentz force") {
  Helix const electron(UniformField::of(one_tesla), turn_per_tesla(-1, 2.99792458));
  Ray const quarter = electron.advance({0.6, 0, 0.8}, pi / 2);
  CHECK(norm(quarter.origin - Vec3{0.6, 0.6, 0.4 * pi}) < 1e-14);
  CHECK(norm(quarter.direction - Vec3{0, 0.6, 0.8}) < 1e-14);
  CHECK(turn_per_tesla(1, 3) < 0);
}

TEST_CASE("A helix stays within the reach that it promises") {
  Rng rng({});
  for (int i = 0; i < 10000; ++i) {
    Vec3 const direction = sample_isotropic(rng);
    double const reach = 5 * rng.uniform();
    double const length = unit_circle.path_within(reach, direction) * std::sqrt(rng.uniform());
    REQUIRE(norm(unit_circle.advance(direction, length).origin) <= reach);

    Helix const along_weak_field({direction, 1e-9}, 1e-6);
    REQUIRE(along_weak_field.path_within(reach, direction) <= reach * (1 + 1e-12));
  }
}

TEST_CASE("A circle through layers closes, and shares its length between the volumes") {
  // It is centred on x = -0.5, so a third of it lies beyond x = 0.
  Ray const start{{-1.5, 0, 0}, {0, -1, 0}};
  Journey const journey = in_constant(make_stack("G4_Galactic", 0.1, 50)).travel(start, 2 * pi);
  CHECK(norm(journey.ray.origin - start.origin) < 3e-5);
  CHECK_THAT(journey.in_first, WithinAbs(2 * pi / 3, 3e-5));
}

TEST_CASE("A circle that barely pokes through a face goes on round, and is seen from 2 um") {
  double const poke = GENERATE(0.0, 1e-7, 1e-6, 1e-5, 1e-4, 2e-4, 1e-3, 1e-2, 0.1);
  bool const from_inside = GENERATE(false, true);
  Flyer const flyer = in_constant(make_stack("G4_Galactic", 10, 1));
  Vec3 const centre{(from_inside ? 10 : 0) + poke - 1, 0, 0};
  Ray const start{centre - Vec3{1, 0, 0}, {0, -1, 0}};
  Journey const journey = flyer.travel(start, 20 * pi);
  CAPTURE(poke, from_inside);
  CHECK(journey.flights < 80);
  CHECK(norm(journey.ray.origin - start.origin) < 1e-4);
  if (poke < 2e-4) return;
  CHECK(journey.crossings == 20);
  double const inside = flyer.travel(start, 2 * pi).in_first;
  CHECK_THAT(from_inside ? 2 * pi - inside : inside, WithinRel(2 * std::acos(1 - poke), 0.01));
}

TEST_CASE("A track that leaves a face and curves back does not dither on it") {
  Flyer const flyer = in_constant(make_stack("G4_Galactic", 1, 1));
  Rng rng({});
  for (int i = 0; i < 1000; ++i) {
    double const angle = std::pow(10, -6 * rng.uniform());
    Ray const start{{-1e-9 * rng.uniform(), 0, 0}, {-std::sin(angle), -std::cos(angle), 0}};
    CAPTURE(angle);
    REQUIRE(flyer.travel(start, 1).flights < 6);
  }
}

TEST_CASE("A nearly straight track may end a step within 1e-9 mm of a face") {
  double const radius = GENERATE(1e3, 1e6, 1e9);
  Flyer const flyer = in_constant(make_stack("G4_Galactic", 1, 2), one_tesla, 1 / radius);
  for (double const face : {0, 1, 2}) {
    for (double const beyond : {-1e-10, -1e-13, 0.0, 1e-13, 1e-10}) {
      double const length = radius * std::asin((5 + face + beyond) / radius);
      Journey const first = flyer.travel({{-5, 0, 0}, {1, 0, 0}}, length);
      Journey const second = flyer.travel(first.ray, 10 - length);
      CAPTURE(radius, face, beyond);
      CHECK(first.flights + second.flights < 8);
      CHECK_THAT(first.in_first + second.in_first,
                 WithinAbs(radius * (std::asin(7 / radius) - std::asin(5 / radius)), 1e-8));
    }
  }
}

TEST_CASE("A track along the field goes straight, and misses no boundary") {
  Vec3 const direction = GENERATE(Vec3{1, 0, 0}, unit({1, 0.7, 0.2}), unit({3, 1, 1}));
  double const response = GENERATE(1e-8, 1.0);
  Flyer const flyer = in_constant(make_stack("G4_Galactic", 0.1, 50), direction, response);
  Ray const start{{-3, 0, 0}, direction};
  Journey const journey = flyer.travel(start, 20);
  CHECK(journey.crossings == 51);
  CHECK(norm(journey.ray.origin - start.at(20)) < 1e-5);
}

TEST_CASE("An arc finds the wire that its chord would miss") {
  constexpr double wire = 10 * units::um;
  Flyer const flyer = in_constant(holding(make_cone(50, {0, wire}, {0, wire}, {0, 2 * pi}), {}),
                                  one_tesla, 1.0 / 100);
  Helix const backwards(UniformField::of(one_tesla), -1.0 / 100);
  for (double const run_up : evenly(0.5, 20, 40)) {
    Ray const before = backwards.advance({-1, 0, 0}, run_up);
    CHECK_THAT(flyer.travel({before.origin, -before.direction}, 30).in_first,
               WithinRel(2 * wire, 1e-3));
  }
}

TEST_CASE("A circle closes on the seam of a union, where the safety is zero") {
  Solid const half = make_box({5, 5, 2});
  Flyer const flyer =
      in_constant(holding(make_union({{half, {{0, 0, 2}}}, {half, {{0, 0, -2}}}}), {}));
  Ray const start{{1, 0, 1e-9}, {0, 1, 0}};
  Journey const journey = flyer.travel(start, 2 * pi);
  CHECK(journey.crossings == 0);
  CHECK(journey.flights < 20);
  CHECK(norm(journey.ray.origin - start.origin) < 1e-10);
}

TEST_CASE("A constant map gives the helix, many turns at a time") {
  Vec3 const field{0.5, -1, 2};
  Detector const hall = empty_hall();
  Flyer const flyer{Geometry(hall), make_constant(hall, field, true), 3};
  Journey const journey = flyer.travel({{}, {0, 0.6, 0.8}}, 500);  // 550 turns
  Ray const exact = Helix(UniformField::of(field), 3).advance({0, 0.6, 0.8}, 500);
  CHECK(norm(journey.ray.origin - exact.origin) < 1e-10);
  CHECK(norm(journey.ray.direction - exact.direction) < 1e-10);
  CHECK(journey.flights < 3);
}

TEST_CASE("A circle drifts across a gradient by pi r^2 grad B / B in each turn") {
  double const gradient = GENERATE(1e-4, 1e-2);
  Detector const hall = empty_hall();
  std::vector const axis = evenly(-40, 40, 4);
  Flyer flyer{Geometry(hall), make_map(hall, {axis, axis, axis}, [&](Vec3 p) {
                return Vec3{0, 0, 1 + gradient * p.x};
              })};
  double const tolerance = vary_tolerance(flyer);
  auto const guiding_centre = [&](Ray const& ray) {
    return ray.origin + (1 / (1 + gradient * ray.origin.x)) * cross(one_tesla, ray.direction);
  };
  Ray const start{{0, -1, 0}, {1, 0, 0}};
  Vec3 const drift = guiding_centre(flyer.travel(start, 200 * pi).ray) - guiding_centre(start);
  // The formula leaves out terms of relative size gradient^2.
  double const bound = 100 * pi * (tolerance / 5 + 2 * std::pow(gradient, 3));
  CAPTURE(gradient, tolerance);
  CHECK(norm(drift - Vec3{0, -100 * pi * gradient, 0}) < bound);
}

TEST_CASE("A spiral turns back where its magnetic moment says, and keeps its angular momentum") {
  Detector const hall = empty_hall();
  constexpr double response = 20;
  Flyer flyer{Geometry(hall),
              make_map(hall, {evenly(0, 4, 2), evenly(-5, 20, 5)},
                       [](Vec3 p) {
                         return Vec3{-p.x / 20, 0, 1 + p.z / 10};
                       }),
              response};
  double const tolerance = vary_tolerance(flyer);
  // r u_phi + q r A_phi / p, where A_phi = r Bz / 2
  auto const canonical = [&](Ray const& ray) {
    auto const& [p, u] = ray;
    return cross(p, u).z - response * (square(p.x) + square(p.y)) * (1 + p.z / 10) / 2;
  };
  Ray const start{{}, unit({1, 0, 1})};  // at 45 degrees, it turns where B has doubled
  Ray ray = start;
  double furthest = 0;
  for (int i = 0; i < 100; ++i) {
    ray = flyer.travel(ray, 0.566).ray;  // out and back
    furthest = max(furthest, ray.origin.z);
  }
  CHECK_THAT(furthest, WithinRel(10, 1e-3));
  CHECK(ray.direction.z < -0.7);
  CHECK_THAT(canonical(ray), WithinAbs(canonical(start), 10 * tolerance));
}

TEST_CASE("A dipole far along an empty flight gives the kick of its integral of B dl") {
  struct Dipole {
    char const* form;
    std::vector<double> x;
    std::function<double(double)> field;
    double integral;
  };
  auto const spike = [](double x) { return std::fabs(x - 1000) < 1e-6 ? 1 : 0; };
  auto const flat = [](double /*x*/) { return 1; };
  Dipole const dipole = GENERATE_COPY(
      Dipole{"one node of many", evenly(-1500, 1500, 3000), spike, 1},
      Dipole{"fine cells among coarse", {-1500, 999.9, 1000, 1000.1, 1500}, spike, 0.1},
      Dipole{"a small map", {1000, 1000.5}, flat, 0.5},
      Dipole{"a bell", evenly(900, 1100, 100),
             [](double x) { return std::exp(-square((x - 1000) / 20)); }, 20 * std::sqrt(pi)});
  double const response = GENERATE(1e-8, 1e-2);
  Detector const hall = empty_hall();
  Flyer flyer{Geometry(hall),
              make_map(hall, {dipole.x, {-500, 500}, {0, 500}},
                       [&](Vec3 p) { return dipole.field(p.x) * one_tesla; }),
              response};
  double const tolerance = vary_tolerance(flyer);
  Journey const journey = flyer.travel({{-1900, 0, 0}, {1, 0, 0}}, 3500);  // along the map's face
  CAPTURE(dipole.form, response, tolerance);
  CHECK_THAT(journey.ray.direction.y, WithinRel(response * dipole.integral, 10 * tolerance));
}

TEST_CASE("A track that crosses a round map leaves as far from the axis as it came") {
  Detector const hall = empty_hall();
  Flyer const flyer{Geometry(hall),
                    make_map(hall, {{2, 3, 10}, {-5, 5}}, [](Vec3 /*point*/) { return one_tesla; }),
                    0.05};
  for (double const offset : evenly(-9.99, 9.99, 50)) {
    Journey const journey = flyer.travel({{-100, offset, 0}, {1, 0, 0}}, 200);
    CAPTURE(offset);
    CHECK(journey.ray.direction.y > 0.01);
    CHECK_THAT(cross(journey.ray.origin, journey.ray.direction).z, WithinAbs(-offset, 1e-4));
    CHECK(journey.flights < 12);
  }
}

}  // namespace fluence::test
