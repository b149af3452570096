#include "transport/field/flight.hpp"

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/physics/random.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// An electron of this momentum circles with a radius of 1 cm, anticlockwise about z.
Helix const unit_circle({{0, 0, 1}, 1}, -1, 2.99792458);

struct Journey {
  Ray ray;
  int flights = 0;
  double in_layers = 0;
};

Journey travel(Navigator const& navigator, Helix const& helix, Ray const& start, double length) {
  Journey journey{start};
  Site site = navigator.locate(start.origin);
  for (; length > 0 && journey.flights < 1000; ++journey.flights) {
    Flight const flight = fly_helix(navigator, site, helix, journey.ray, 0, length);
    journey.ray = flight.ray;
    length -= flight.length;
    if (site.volume == 0) journey.in_layers += flight.length;
    if (flight.end == Flight::End::boundary)
      site = navigator.cross(site, journey.ray.origin, journey.ray.direction);
  }
  return journey;
}

}  // namespace

TEST_CASE("A helix has the radius p / (0.3 B), and the sense of the Lorentz force") {
  Ray const quarter = unit_circle.advance({0.6, 0, 0.8}, pi / 2);
  CHECK(norm(quarter.origin - Vec3{0.6, 0.6, 0.4 * pi}) < 1e-14);
  CHECK(norm(quarter.direction - Vec3{0, 0.6, 0.8}) < 1e-14);
  CHECK(Helix({{0, 0, 1}, 1}, 1, 3).advance({1, 0, 0}, 0.1).direction.y < 0);
}

TEST_CASE("A helix stays within the reach that it promises") {
  Rng rng({});
  for (int i = 0; i < 10000; ++i) {
    Vec3 const direction = sample_isotropic(rng);
    double const reach = 5 * rng.uniform();
    double const length = unit_circle.path_within(reach, direction) * std::sqrt(rng.uniform());
    REQUIRE(norm(unit_circle.advance(direction, length).origin) <= reach);
  }
}

TEST_CASE("A circle through layers closes, and shares its length between the volumes") {
  Geometry const geometry(make_stack("G4_Galactic", 0.1, 50));
  // It is centred on x = -0.5, so a third of it lies beyond x = 0.
  Ray const start{{-1.5, 0, 0}, {0, -1, 0}};
  Journey const journey = travel(geometry.view(), unit_circle, start, 2 * pi);
  CHECK(norm(journey.ray.origin - start.origin) < 3e-5);
  CHECK_THAT(journey.in_layers, WithinAbs(2 * pi / 3, 3e-5));
}

TEST_CASE("A circle that barely pokes into a wall goes on round") {
  Geometry const geometry(make_stack("G4_Galactic", 1, 1));
  double const poke = GENERATE(0.0, 1e-7, 1e-6, 1e-4, 1e-2, 0.1);
  Ray const start{{poke - 2, 0, 0}, {0, -1, 0}};
  Journey const journey = travel(geometry.view(), unit_circle, start, 6 * pi);
  CAPTURE(poke);
  CHECK(journey.flights < 30);
  CHECK(norm(journey.ray.origin - start.origin) < 1e-4);
}

TEST_CASE("A track that leaves a face and curves back does not dither on it") {
  Geometry const geometry(make_stack("G4_Galactic", 1, 1));
  Rng rng({});
  for (int i = 0; i < 1000; ++i) {
    double const angle = std::pow(10, -6 * rng.uniform());
    Ray const start{{-1e-9 * rng.uniform(), 0, 0}, {-std::sin(angle), -std::cos(angle), 0}};
    CAPTURE(angle);
    REQUIRE(travel(geometry.view(), unit_circle, start, 1).flights < 6);
  }
}

}  // namespace fluence::test
