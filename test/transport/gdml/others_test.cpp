#include <fmt/format.h>

#include "surface.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/geometry/selection.hpp"
#include "transport/geometry/trace.hpp"

// Files that Geant4 or ROOT writes or accepts.
namespace fluence::test {
namespace {

transport::Detector read_case(std::string const& name) {
  return transport::read_gdml(source_path("test/transport/gdml/cases/" + name + ".gdml"));
}

/// What a ray along x from -5 cm crosses, as "world 4, plate 2".
std::string crossings_of(transport::Detector const& detector) {
  transport::Geometry const geometry(detector);
  std::string text;
  for (auto const& [volume, length] : transport::trace(geometry.view(), {{-5, 0, 0}, {1, 0, 0}})) {
    text +=
        fmt::format("{}{} {:.6g}", text.empty() ? "" : ", ", detector.volumes[volume].name, length);
  }
  return text;
}

TEST_CASE("A ray crosses each file's plate where Geant4 or ROOT puts it") {
  CHECK(crossings_of(read_case("empty-attribute")) == "world 4, plate 2, world 19");
  CHECK(crossings_of(read_case("unplaced-empty-solid")) == "world 4, plate 2, world 19");
  CHECK(crossings_of(read_case("inches")) == "world 4.365, plate 1.27, world 19.365");
  CHECK(crossings_of(read_case("assembly-world")) == "world 4, plate 2, world 19");
}

TEST_CASE("A box that stands for all of space may hold a detector") {
  Sample const sample{.solids = "<box name='all' x='1e22' y='1e22' z='1e22'/>",
                      .volumes = volume("a") + "<volume name='space'><solidref ref='all'/>" +
                                 physvol("a") + "</volume>",
                      .setup = "<setup><world ref='space'/></setup>"};
  CHECK(crossings_of(sample.read()) == "space 4.95, a 0.1, space 5e+20");
}

TEST_CASE("A world that is an assembly is a vacuum") {
  transport::Detector const detector = read_case("assembly-world");
  CHECK(detector.materials.at(detector.volumes.back().material.value()).density == 1e-25);
}

TEST_CASE("A material given by Z needs no atom") {
  transport::Material const silicon = read_case("no-atom").materials.at(0);
  CHECK(silicon.constituents.at(0).z == 14);
  CHECK_THAT(silicon.constituents.at(0).molar_mass, WithinRel(28.085, 1e-4));
}

TEST_CASE("A name with its address selects one volume or material, and without it all namesakes") {
  auto const selected = [](auto select, transport::Detector const& detector,
                           std::string const& name) {
    return select(io::Section::load(Scratch().write("a.toml", "names = '" + name + "'"), {}),
                  "names", detector);
  };
  using Indices = std::vector<std::uint32_t>;
  transport::Detector const cells = read_case("namesakes");
  auto const volumes = [&](std::string const& name) {
    return selected(transport::select_volumes, cells, name);
  };
  CHECK(volumes("cell0x55d0a1b000") == Indices{0});
  CHECK(volumes("c*0x55d0a1c000") == Indices{1});
  CHECK(volumes("cell") == Indices{0, 1});
  CHECK_THROWS_WITH(volumes("cell*0"), mentions("is no volume"));
  CHECK_THROWS_WITH(volumes("cell0x55d0a1b001"), mentions("did you mean 'cell0x55d0a1b000'?"));

  transport::Detector const carbons =
      Sample{.materials =
                 "<material name='m0x1' Z='6'><D value='1'/></material>"
                 "<material name='m0x2' Z='6'><D value='1'/></material>",
             .volumes = volume("a", "<materialref ref='m0x2'/>"),
             .world = "<materialref ref='m0x1'/>" + physvol("a")}
          .read();
  CHECK(selected(transport::select_volumes_by_material, carbons, "m0x2") == Indices{0});
  CHECK(selected(transport::select_volumes_by_material, carbons, "m") == Indices{0, 1});
}

TEST_CASE("Each limit of a region that is not applied is named, with its line") {
  CHECK_THAT(read_case("user-limits").warnings.at(0),
             mentions("user-limits.gdml:21: ") && mentions("region 'sensor'") &&
                 mentions("ustepMax = 0.1 mm (line 22), uekinMin = 1 GeV (line 23)"));

  auto const limited = [](std::string const& limits) {
    return Sample{.userinfo =
                      "<auxiliary auxtype='Region' auxvalue='DefaultRegionForTheWorld'>"
                      "<auxiliary auxtype='ulimits'>" +
                      limits + "</auxiliary></auxiliary>"};
  };
  CHECK(limited("<auxiliary auxtype='utrakMax' auxvalue='1.79769e+308'/>"
                "<auxiliary auxtype='urangMin' auxvalue='0'/>")
            .read()
            .warnings.empty());
  Sample noisy = limited("<auxiliary auxtype='utimeMax' auxvalue='5'/>");
  for (int i = 0; i < 200; ++i) noisy.world += "<visref/>";
  check_warned(noisy, 7, "utimeMax = 5");
}

TEST_CASE("An application's settings that would change a shower are named once each") {
  std::string const limit = "<auxiliary auxtype='StepLimit' auxvalue='1'/>";
  Sample const sample{
      .define = "<constant name='k' value='0.126'/>",
      .materials =
          "<material name='m' Z='6'><property name='BirksConstant' ref='k'/><D "
          "value='1'/></material>",
      .volumes = volume("a", limit + "<auxiliary auxtype='SensitiveRegion' auxvalue='a'/>"),
      .world = limit + "<auxiliary auxtype='MagField' auxvalue='0 0 1'/>" + physvol("a")};
  std::vector<std::string> const warnings = sample.read().warnings;
  REQUIRE(warnings.size() == 3);
  CHECK_THAT(warnings[0], mentions("sample.gdml:3: ") && mentions("[[tallies.birks]]"));
  CHECK_THAT(warnings[1], mentions("sample.gdml:5: ") &&
                              mentions("'StepLimit' is not applied, here or in 1 more"));
  CHECK_THAT(warnings[2], mentions("sample.gdml:6: ") && mentions("'MagField' is not applied"));
}

TEST_CASE("No fault outside the world stops a run") {
  for (Sample const& sample : {
           Sample{.materials =
                      "<material name='m'><D value='1'/><fraction n='1' ref='no'/></material>"},
           Sample{.solids = "<halfspace name='h'/><union name='u'><first ref='h'/><second "
                            "ref='no'/></union>"},
           Sample{.volumes = volume("a", "<materialref ref='no'/>") + volume("b", physvol("a"))},
           Sample{.volumes = volume("a", physvol("a")) + volume("b", physvol("no"))},
           Sample{.volumes = volume("a", "<physvol><file name='none.gdml'/></physvol>")},
           Sample{.volumes = volume("a", "<divisionvol axis='kPhi'/>") + "<volume/>"},
       }) {
    CAPTURE(sample.text());
    CHECK(sample.read().volumes.size() == 1);
  }
  check_refused(with_placed("<box name='b' x='0' y='1' z='1'/>"
                            "<union name='s'><first ref='cube'/><second ref='b'/></union>"),
                4, "box 'b': its lengths must be positive");
}

TEST_CASE("XML that only ROOT reads, and text that Geant4 never reaches, are accepted") {
  std::string const text =
      Sample{.volumes = "<!----- a -- b ----->" + volume("a"), .world = physvol("a")}.text();
  CHECK(read_text("\n<?xml version='1.0'?>" + text).volumes.at(0).where.line == 6);
  CHECK(read_text(text + "<!-- end -->\n").warnings.empty());
  CHECK_THAT(read_text(text + "</gdml>").warnings.at(0), mentions("sample.gdml:10: what follows"));
}

TEST_CASE("The case of tags, attributes and words does not matter") {
  check_surface("<Box Name='s' X='2' y='4' z='6' LUnit='Centimeter'/>", {}, {1, 1, 2, 2, 3, 3});
  Sample const sample{
      .volumes = volume("a"),
      .world = "<divisionVol axis='kxaxis' number='2'><volumeRef ref='a'/></divisionVol>",
      .userinfo =
          "<auxiliary auxtype='region' auxvalue='r'><auxiliary auxtype='Volume' auxvalue='a'/>"
          "<auxiliary auxtype='GamCut' auxvalue='2' auxunit='cm'/></auxiliary>"};
  transport::Detector const detector = sample.read();
  CHECK(detector.volumes.back().copies_of_each_daughter() == 2);
  CHECK(detector.volumes.front().cuts.photon == 2);
}

TEST_CASE("As in ROOT, a definition may stand in any section") {
  Sample const sample{.volumes =
                          "<define><constant name='r' value='20'/></define><orb name='o' r='r'/>"
                          "<volume name='a'><solidref ref='o'/></volume>",
                      .world = physvol("a")};
  check_near(sample.read().volumes.at(0).solid.extent().high, {2, 2, 2});
}

TEST_CASE("As in Geant4, a dimension that is left out is 0") {
  check_surface("<trap name='s' z='60' y1='40' y2='40' x1='20' x2='20' x3='20' x4='20'/>", {},
                {1, 1, 2, 2, 3, 3});
  check_surface("<trd name='s' z='40' x1='40' y1='20' y2='20'/>", {}, {1, 1, 1, 1, 2, 2});
}

TEST_CASE("Solids that only ROOT makes are as there") {
  check_surface("<tube name='s' rmax='20' z='60'/>", {}, {2, 2, 2, 2, 3, 3});
  check_surface("<tube name='s' rmax='50' z='60' deltaphi='-pi'/>", {0, 3, 0}, {4, 4, 2, 3, 3, 3});
  // r^2 = 8 - 4 z
  check_surface("<paraboloid name='s' rlo='4' rhi='0' dz='2' lunit='cm'/>", {0, 0, 1},
                {2, 2, 2, 2, 1, 3});
  // At z = 0, the edges at y = -1 and 1 are 2 and 3 long.
  check_surface("<trap name='s' lunit='cm' z='4' y1='2' x1='2' x2='2' y2='2' x3='2' x4='4'/>", {},
                {1.25, 1.25, 1, 1, 2, 2});

  auto const square = [](std::string const& sections) {
    return "<xtru name='s' lunit='cm'><twoDimVertex x='1' y='1'/><twoDimVertex x='1' y='-1'/>"
           "<twoDimVertex x='-1' y='-1'/><twoDimVertex x='-1' y='1'/><section zPosition='0'/>" +
           sections + "</xtru>";
  };
  std::string const step = square(
      "<section zPosition='2'/><section zPosition='2' scalingFactor='3'/>"
      "<section zPosition='4' scalingFactor='3'/>");
  check_surface(step, {0, 0, 1}, {1, 1, 1, 1, 3, 1});
  check_surface(step, {2, 0, 3}, {1, 5, 3, 3, 1, 1});
  check_surface(square("<section zPosition='2' scalingFactor='0'/>"), {0.25, 0, 1},
                {0.25, 0.75, 0.5, 0.5, 0.5, 1});
}

TEST_CASE("As in ROOT, a slice of a polyhedra may have several sides") {
  Sample const sample{
      .solids =
          "<polyhedra name='s' numsides='4' deltaphi='2*pi'><zplane z='-1' rmax='10'/>"
          "<zplane z='1' rmax='10'/></polyhedra>",
      .volumes = volume("a") +
                 "<volume name='b'><solidref ref='s'/><divisionvol axis='kPhi' "
                 "number='2'><volumeref ref='a'/></divisionvol></volume>",
      .world = physvol("b")};
  transport::Detector const detector = sample.read();
  REQUIRE(detector.volumes.at(1).daughters.size() == 2);
  transport::Extent const half = detector.volumes.at(0).solid.extent();
  check_near(half.low, {-std::sqrt(2), 0, -0.1});
  check_near(half.high, {std::sqrt(2), std::sqrt(2), 0.1});
}

}  // namespace
}  // namespace fluence::test
