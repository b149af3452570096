#include <algorithm>

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "support/files.hpp"
#include "transport/gdml/gdml.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/geometry/overlaps.hpp"
#include "transport/geometry/slice.hpp"
#include "transport/solid/boolean.hpp"

namespace fluence::test {
namespace {

using namespace transport;

Transform turned_about_z(Vec3 origin, double angle) {
  return {origin, {std::cos(angle), std::sin(angle), 0}, {-std::sin(angle), std::cos(angle), 0}};
}

/// Lead and iron in a cube of air with a half-size of 5 cm, which stands turned at x = 100 cm.
Detector make_pair_of(Operand const& lead, Operand const& iron) {
  Detector detector;
  add_volume(detector, "G4_Pb", lead.solid);
  add_volume(detector, "G4_Fe", iron.solid);
  add_volume(detector, "G4_AIR", make_box({5, 5, 5}), {{0, lead.transform}, {1, iron.transform}});
  add_volume(detector, "G4_Galactic", make_box({200, 200, 200}),
             {{2, turned_about_z({100, 0, 0}, pi / 2)}});
  return detector;
}

}  // namespace

TEST_CASE("An overlap is found with both volumes, its depth and a point in the world") {
  double const depth = GENERATE(0.5, 1e-5);
  Solid const cube = make_box({1, 1, 1});
  Detector const detector = make_pair_of({cube}, {cube, {{2 - depth, 0.3, 0}}});
  Overlaps const overlaps = find_overlaps(detector, {});
  REQUIRE(overlaps.found.size() == 1);
  Overlap const& overlap = overlaps.found[0];
  CHECK_THAT(overlap.depth, WithinRel(depth, 0.01));
  CHECK_THAT(overlap.point.x, WithinAbs(100 - 0.15, 0.85));
  CHECK_THAT(overlap.point.y, WithinAbs(1 - depth / 2, depth / 2));
  CHECK_THAT(describe(overlaps, detector),
             mentions("'G4_Pb' (copy 0) overlaps 'G4_Fe' (copy 0) in 'G4_AIR'"));
  CHECK(find_overlaps(detector, {.rays = {}, .tolerance = 1.1 * depth}).found.empty());
}

TEST_CASE("Volumes that coincide or swallow each other overlap") {
  double const inner = GENERATE(2.0, 1e-3);
  auto const ball = [](double radius) { return make_sphere({0, radius}, {0, 2 * pi}, {0, pi}); };
  Overlaps const overlaps = find_overlaps(make_pair_of({ball(2)}, {ball(inner)}), {});
  REQUIRE(overlaps.found.size() == 1);
  CHECK_THAT(overlaps.found[0].depth, WithinRel(2, 0.1));
}

TEST_CASE("A corner that sticks out by a micrometre is found") {
  Solid const cube = make_box({1, 1, 1});
  Transform const diamond = turned_about_z({5 - std::sqrt(2) + 1e-4, 0, 0}, pi / 4);
  Detector const detector = make_pair_of({cube}, {cube, diamond});
  Overlaps const overlaps = find_overlaps(detector, {});
  REQUIRE(overlaps.found.size() == 1);
  CHECK_THAT(overlaps.found[0].depth, WithinRel(1e-4, 0.1));
  CHECK_THAT(describe(overlaps, detector), mentions("'G4_Fe' (copy 0) protrudes from 'G4_AIR'"));
}

TEST_CASE("Volumes that only touch do not overlap") {
  Solid const rod = make_cone(5, {0, 1}, {0, 1}, {0, 2 * pi});
  Solid const pierced = make_subtraction({make_box({5, 5, 5})}, {rod});
  CHECK(find_overlaps(make_pair_of({pierced}, {rod}), {}).found.empty());
  Solid const half = make_cone(5, {1, 5}, {1, 5}, {0.3, pi});
  CHECK(find_overlaps(make_pair_of({half}, {half, turned_about_z({}, pi)}), {}).found.empty());
  CHECK(find_overlaps(make_stack("G4_Pb", 0.1 / 3, 50), {}).found.empty());
}

TEST_CASE("The overlaps of the reference detectors are those that Geant4 finds", "[reference]") {
  auto const names_in = [](std::string const& file) {
    Detector const detector = read_gdml(reference_path("geometry/" + file + ".gdml"));
    return describe(find_overlaps(detector, {}), detector);
  };
  for (char const* const clean : {"atlas-tilecal-testbeam", "cmse", "tilecal-plug", "testem3"}) {
    CHECK_THAT(names_in(clean), mentions("none found"));
  }
  CHECK_THAT(names_in("solids"), mentions("'trd3' (copy 0) overlaps 'trd3_refl'"));
  CHECK_THAT(names_in("lhcb-calorimeters"), mentions("Hcal") && mentions("by 13"));
}

TEST_CASE("A slice shows each material where it is, with its area") {
  Solid const rod = make_cone(1, {0, 2}, {0, 2}, {0, 2 * pi});
  Detector const detector =
      make_pair_of({rod, {{2.5, 2.5, 0}}}, {make_box({1, 1, 1}), {{0, 0, 3}}});
  SlicePlan slice;
  slice.pixels = 525;  // of 0.02 cm, with the margin
  io::Picture const picture = draw(detector, slice);
  CHECK_THAT(picture.across.low, WithinAbs(94.75, 1e-9));
  REQUIRE(picture.pixels.size() == std::size_t{525} * 525);
  REQUIRE(picture.legend.size() == 3);  // the iron is above the plane
  auto const& [name, lead] = picture.legend[2];
  CHECK(name == "G4_Pb");
  CHECK(picture.pixels[137 * 525 + 137] == lead);  // up and to the left, as its mother is turned
  // The outline takes the first pixel of each of its rows and columns, and some of those coincide.
  double const outline = 100 * (2 + std::sqrt(2));
  CHECK_THAT(std::ranges::count(picture.pixels, lead), WithinRel(pi * square(100) - outline, 1e-3));
}

}  // namespace fluence::test
