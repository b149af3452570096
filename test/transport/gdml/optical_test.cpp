#include <array>
#include <numbers>

#include "sample.hpp"

namespace fluence::test {
namespace {

using transport::BorderSurface;

/// The mother and the daughter on each side of each border.
using Borders = std::vector<std::array<std::uint32_t, 4>>;

Borders borders_of(transport::Detector const& detector) {
  Borders all;
  for (auto const& [from, to, surface] : detector.borders) {
    all.push_back({from.mother, from.daughter, to.mother, to.daughter});
  }
  return all;
}

std::string border_between(std::string const& from, std::string const& to) {
  return "<bordersurface name='b' surfaceproperty='o'><physvolref ref='" + from +
         "'/><physvolref ref='" + to + "'/></bordersurface>";
}

transport::Detector optical_example() {
  return transport::read_gdml(source_path("test/transport/gdml/optical.gdml"));
}

TEST_CASE("Properties are constants or sorted curves, and mixtures do not inherit them") {
  transport::Detector const detector = optical_example();
  CHECK(detector.warnings.empty());
  REQUIRE(detector.materials.size() == 3);
  transport::PropertyTable const& plastic = detector.materials[0].properties;
  CHECK_THAT(plastic.curves.at("RINDEX").energies,
             Catch::Matchers::Approx(std::vector{2e-6, 3e-6, 4e-6}));
  CHECK(plastic.curves.at("RINDEX").values == std::vector{1.5, 1.55, 1.6});
  CHECK(plastic.curves.at("RINDEX").where.line == 13);
  CHECK_THAT(plastic.constants.at("SCINTILLATIONYIELD").value, WithinAbs(10000, 1e-9));
  CHECK(plastic.constants.at("SCINTILLATIONTIMECONSTANT1").value == 2.1);
  CHECK(detector.materials[1].properties.empty());
}

TEST_CASE("Skins and borders are on every copy that Geant4's names stand for") {
  transport::Detector const detector = optical_example();
  REQUIRE(detector.surfaces.size() == 2);
  transport::OpticalSurface const& foil = detector.surfaces[0];
  CHECK(foil.name + ' ' + foil.model + ' ' + foil.finish + ' ' + foil.type ==
        "foil unified ground dielectric_metal");
  CHECK_THAT(foil.sigma_alpha, WithinAbs(std::numbers::pi / 30, 1e-12));
  CHECK(foil.properties.curves.at("REFLECTIVITY").values == std::vector{0.9, 0.8});
  CHECK(detector.surfaces[1].type == "dielectric_dielectric");
  CHECK(detector.surfaces[1].polish == 0.7);

  // The volumes are the tile, the sector, two variants of the ring, the wheel and the world.
  REQUIRE(detector.volumes.size() == 6);
  for (transport::Volume const& each : detector.volumes) {
    CHECK(each.skin == (each.name == "ring" ? std::optional(0U) : std::nullopt));
  }
  constexpr std::uint32_t none = BorderSurface::Placement::no_mother;
  Borders expected{{5, 1, none, 0}, {5, 2, none, 0}, {5, 6, 5, 5}};
  for (std::uint32_t copy = 0; copy < 6; ++copy) expected.push_back({5, 0, 2 + copy / 3, copy % 3});
  CHECK(borders_of(detector) == expected);
  CHECK(detector.borders[1].surface == 1);
  CHECK(detector.borders[2].surface == 0);
}

TEST_CASE("A border is on the first of placements with one name, but on every imprint") {
  Sample sample{.solids = "<opticalsurface name='o'/>",
                .volumes = volume("a") + border_between("a_PV", "world0x55d0c8a0"),
                .world = physvol("a") + physvol("a")};
  constexpr std::uint32_t none = BorderSurface::Placement::no_mother;
  CHECK(borders_of(sample.read()) == Borders{{1, 0, none, 0}});
  check_warned(sample, 5, "only the first has the surface");

  sample.volumes += "<assembly name='g'>" + physvol("a") + "</assembly>";
  sample.world = physvol("g") + physvol("g");
  CHECK(borders_of(sample.read()) == Borders{{1, 0, none, 0}, {1, 1, none, 0}});
}

TEST_CASE("Modules keep their own borders, and materials that differ only in their properties") {
  auto const with_index = [](std::string const& index) {
    return Sample{.define = "<matrix name='n' coldim='2' values='1e-6 1.3 2e-6 " + index + "'/>",
                  .materials =
                      "<material name='m' Z='6'><property name='RINDEX' ref='n'/><D value='2'/>"
                      "</material>",
                  .solids = "<opticalsurface name='o'/>",
                  .volumes = volume("a", "<materialref ref='m'/>") + border_between("a_PV", "a_PV"),
                  .world = physvol("a")};
  };
  Scratch const scratch;
  Sample outer = with_index("1.4");
  outer.world += "<physvol><file name='module.gdml'/></physvol>";
  auto const path = scratch.write("main.gdml", outer.text());
  scratch.write("module.gdml", with_index("1.4").text());
  CHECK(transport::read_gdml(path).materials.size() == 1);

  scratch.write("module.gdml", with_index("1.5").text());
  transport::Detector const detector = transport::read_gdml(path);
  REQUIRE(detector.materials.size() == 2);
  CHECK(detector.materials[1].properties.curves.at("RINDEX").values.back() == 1.5);
  CHECK(borders_of(detector) == Borders{{3, 0, 3, 0}, {2, 0, 2, 0}});
  CHECK(transport::read_gdml(path, {}, {}, transport::OpticalData::ignore).materials.size() == 1);
}

TEST_CASE("Faulty optical data are refused only if they are read") {
  auto const check = [](Sample const& sample, int line, std::string const& message) {
    check_refused(sample, line, message);
    transport::Detector const without = transport::read_gdml(
        Scratch().write("sample.gdml", sample.text()), {}, {}, transport::OpticalData::ignore);
    CHECK(without.warnings.empty());
  };
  std::string const skin =
      "<skinsurface name='s' surfaceproperty='o'><volumeref ref='world'/></skinsurface>";
  check({.materials = "<material name='m' Z='6'><property name='RINDEX' ref='n'/><D value='2'/>"
                      "</material>",
         .world = "<materialref ref='m'/>"},
        3, "the matrix 'n' is not defined");
  check({.solids = "<opticalsurface name='o' model='unifed'/>", .volumes = skin}, 4,
        "did you mean 'unified'?");
  check({.volumes = skin}, 5, "the optical surface 'o' is not defined");
  check({.volumes = "<bordersurface name='b'/>"}, 5, "it needs two <physvolref>s");
  check({.volumes = border_between("x", "y")}, 5, "the physvol 'x' is not defined");
}

TEST_CASE("What Geant4 would drop from optical data gets a warning") {
  auto const with_properties = [](std::string const& properties) {
    return Sample{
        .define =
            "<matrix name='list' coldim='1' values='3 4'/>"
            "<matrix name='n' coldim='2' values='1e-6 1.3 2e-6 1.4'/>",
        .materials = "<material name='m' Z='6'><D value='2'/>" + properties + "</material>",
        .world = "<materialref ref='m'/>"};
  };
  check_warned(with_properties("<property name='RINDEX' ref='list'/>"), 3, "the constant 3");
  Sample const early =
      with_properties("<property name='GROUPVEL' ref='n'/><property name='RINDEX' ref='n'/>");
  check_warned(early, 3, "derived anew");
  CHECK(!early.read().materials[0].properties.curves.contains("GROUPVEL"));
}

}  // namespace
}  // namespace fluence::test
