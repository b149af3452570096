#include <fmt/format.h>

#include "sample.hpp"
#include "transport/detector_input.hpp"

namespace fluence::test {
namespace {

using transport::Detector;

std::vector<std::string> names_in(Detector const& detector) {
  std::vector<std::string> names;
  names.reserve(detector.volumes.size());
  for (transport::Volume const& each : detector.volumes) names.push_back(each.name);
  return names;
}

transport::Transform transform_of(std::string const& content, std::string const& define = {}) {
  Sample const sample{.define = define, .volumes = volume("a"), .world = physvol("a", content)};
  return sample.read().volumes.back().daughters.at(0).transform;
}

std::string assembly(std::string const& name, std::string const& content) {
  return "<assembly name='" + name + "'>" + content + "</assembly>";
}

constexpr char const* loop_variables =
    "<variable name='i' value='0'/><variable name='j' value='0'/>";

std::string loop(std::string const& variable, std::string const& from, std::string const& to,
                 std::string const& content, std::string const& step = "1") {
  return fmt::format("<loop for='{}' from='{}' to='{}' step='{}'>{}</loop>", variable, from, to,
                     step, content);
}

std::string auxiliary(std::string const& type, std::string const& value,
                      std::string const& content = {}) {
  return "<auxiliary auxtype='" + type + "' auxvalue='" + value + "'>" + content + "</auxiliary>";
}

std::string cut(std::string const& type, std::string const& millimetres) {
  return "<auxiliary auxtype='" + type + "' auxunit='mm' auxvalue='" + millimetres + "'/>";
}

TEST_CASE("A rotation turns the frame, so the daughter turns the other way") {
  CHECK(transform_of("<rotation z='pi/2'/>").x_axis.x == 0);
  check_near(transform_of("<rotation z='pi/2'/>").x_axis, {0, -1, 0});

  // From the navigator of Geant4 11.4, which read the same GDML.
  Vec3 const local{4, -5, 6};
  Vec3 const global{2.52796303687, 6.79622121498, 10.187599809};
  std::string const motion =
      "<position name='p' x='10' y='20' z='30'/><rotation name='r' unit='deg' x='20' y='35' "
      "z='-70'/>";
  check_near(transform_of(motion).point_out(local), global);
  check_near(transform_of("<rotationref ref='r'/><positionref ref='p'/><scaleref ref='same'/>",
                          motion + "<scale name='same' x='1'/>")
                 .point_out(local),
             global);
}

TEST_CASE("The world's volumes are in file order, except that daughters come first") {
  Detector const detector =
      Sample{.volumes = volume("b") + volume("a") + volume("unused", physvol("a")) +
                        volume("mother", physvol("late")) + volume("late"),
             .world = physvol("mother") + physvol("a") + physvol("b") + physvol("a")}
          .read();
  REQUIRE(names_in(detector) == std::vector<std::string>{"b", "a", "late", "mother", "world"});
  CHECK(detector.volumes[3].daughters.at(0).volume == 2);
  CHECK(detector.volumes[4].daughters.at(3).volume == 1);
  CHECK(detector.volumes[4].where.line == 6);
}

TEST_CASE("Names lose an address, but not a size") {
  auto const [full, plain] =
      GENERATE(table<std::string, std::string>({{"gap_00x600000ef0dc0", "gap_0"},
                                                {"World0xdeadbeef", "World"},
                                                {"cell0x1", "cell"},
                                                {"arm0x7f4a9a62cb40_refl", "arm"},
                                                {"arm0x55d0c8a0_refl0x55d0c9f0", "arm"},
                                                {"arm_refl0x55d0c9f0", "arm_refl"},
                                                {"plate_20x300x55d0c8a0", "plate_20x30"},
                                                {"box10x10", "box10x10"},
                                                {"plate_20x30", "plate_20x30"},
                                                {"bar1.0x2", "bar1.0x2"},
                                                {"det0xtal", "det0xtal"}}));
  CHECK(Sample{.volumes = volume(full), .world = physvol(full)}.read().volumes.at(0).name == plain);
}

TEST_CASE("Volumes that differ only in their address stay distinct") {
  Detector const detector =
      Sample{.volumes = volume("a0x1") + volume("a0x2", physvol("a0x1")), .world = physvol("a0x2")}
          .read();
  CHECK(names_in(detector) == std::vector<std::string>{"a", "a", "world"});
}

TEST_CASE("Of two volumes with one name the first is used, and of two positions the later") {
  Detector const detector =
      Sample{.define = "<position name='p' x='10'/><position name='p' x='20'/>",
             .volumes = volume("a") + "\n" + volume("a"),
             .world = physvol("a", "<positionref ref='p'/>")}
          .read();
  CHECK(detector.volumes.at(0).where.line == 5);
  check_near(detector.volumes.back().daughters.at(0).transform.origin, {2, 0, 0});
  CHECK_THAT(detector.warnings.at(1), mentions("already defined on line 5"));
}

TEST_CASE("A placement reflects first, and then turns") {
  check_near(transform_of("<rotation z='pi/2'/><scale x='-1' y='1.00004'/>").point_out({1, 2, 3}),
             {2, 1, 3});
}

TEST_CASE("A placement means what it does in Geant4, however odd") {
  check_near(transform_of("<scale x='2' y='2' z='2'/>").point_out({1, 2, 3}), {1, 2, 3});
  check_near(transform_of("<position x='10'/><position x='0' y='20' z='0'/>").origin, {0, 2, 0});
  check_near(transform_of("<position x='10' unit='rad'/>").origin, {1, 0, 0});
  check_near(transform_of("<rotation z='pi/2' unit='mm'/>").x_axis, {0, -1, 0});
  check_near(transform_of("<rotation z='0' unit=''/>").x_axis, {1, 0, 0});
}

TEST_CASE("Assemblies dissolve into their mother, with Geant4's copy numbers") {
  Detector const detector =
      Sample{.volumes = volume("a") +
                        assembly("pair", physvol("a") + physvol("a", "<position x='10'/>")) +
                        assembly("set", physvol("a") + physvol("pair", "<scale x='-1'/>")),
             .world = "<physvol copynumber='7'><volumeref ref='a'/></physvol>" +
                      physvol("set", "<position y='50'/><rotation z='pi/2'/>")}
          .read();
  REQUIRE(names_in(detector) == std::vector<std::string>{"a", "world"});
  std::vector<int> numbers;
  for (auto const& each : detector.volumes[1].daughters) numbers.push_back(each.copy_number);
  CHECK(numbers == std::vector{7, 2, 101, 102});
  check_near(detector.volumes[1].daughters.back().transform.origin, {0, 6, 0});
}

TEST_CASE("Bad assemblies are refused") {
  check_refused({.volumes = assembly("s", physvol("s")), .world = physvol("s")}, 5,
                "the assembly 's' contains itself");
  check_refused({.volumes = assembly("s", ""), .setup = "<setup><world ref='s'/></setup>"}, 5,
                "the world is an assembly that is empty");
  Sample sample{.volumes = assembly("s0", ""), .world = physvol("s60")};
  for (int level = 1; level <= 60; ++level) {
    std::string const part = physvol(fmt::format("s{}", level - 1));
    sample.volumes += assembly(fmt::format("s{}", level), part + part);
  }
  check_refused(sample, 6, "with 's60', assemblies make 2.305843e+18 placements");
}

TEST_CASE("Loops nest, count either way, and leave their variables at the last value") {
  Detector const detector =
      Sample{.define = loop_variables,
             .volumes = loop("i", "1", "2", loop("j", "i", "2", volume("v[i][j+1]"))),
             .world = loop("i", "2", "1", physvol("v[i,3]", "<position x='10*i'/>"), "-1") +
                      physvol("v_0_1", "<position x='10*i' y='10*j'/>")}
          .read();
  REQUIRE(names_in(detector) == std::vector<std::string>{"v_0_1", "v_0_2", "v_1_2", "world"});
  std::vector<transport::Daughter> const& placed = detector.volumes.back().daughters;
  REQUIRE(placed.size() == 3);
  CHECK(placed[0].volume == 2);
  check_near(placed[0].transform.origin, {2, 0, 0});
  check_near(placed[2].transform.origin, {1, 2, 0});
}

TEST_CASE("Loops work within a solid") {
  Sample const sample{
      .define = loop_variables,
      .solids = "<define><constant name='n' value='3'/></define>" +
                loop("j", "1", "n",
                     "<polycone name='p[j]' deltaphi='2*pi'>" +
                         loop("i", "0", "j", "<zplane z='10*i' rmax='10+20*i'/>") + "</polycone>"),
      .volumes = "<volume name='a'><solidref ref='p_1'/></volume>",
      .world = physvol("a")};
  check_near(sample.read().volumes[0].solid.extent().high, {5, 5, 2});
}

TEST_CASE("Runaway loops are refused") {
  auto const check = [](std::string const& content, std::string const& message) {
    check_refused({.define = loop_variables + std::string("<constant name='c' value='1'/>"),
                   .volumes = volume("a"),
                   .world = content},
                  6, message);
  };
  check(loop("i", "1", "1", "", "0"), "loop for 'i' in volume 'world': steps of 0 from 1 never");
  check(loop("i", "1", "5", "", "-1"), "never pass 5");
  check(loop("i", "5", "1", ""), "never pass 1");
  check(loop("i", "1", "1e12", ""), "'to' is 1e+12");
  check(loop("i", "1", "1e9", ""), "loops make 1000000000 elements");
  check(loop("i", "1", "1e4", loop("j", "1", "1e4", physvol("a"))), "with it, loops make");
  check(loop("c", "1", "2", ""), "'c' is not a variable");
  check(loop("k", "1", "2", ""), "the name 'k' is not defined");
  check(physvol("a", loop("i", "1", "2", "<position/>")), "a loop cannot repeat this");
  std::string nest;
  for (int depth = 0; depth < 40; ++depth) nest = loop("i", "1", "1", nest);
  check(nest, "it lies within 32 other loops");
}

TEST_CASE("A deep hierarchy of 2^50000 copies is as large as its file") {
  constexpr int depth = 50000;
  Sample sample{.world = physvol("v0")};
  for (int level = 0; level < depth; ++level) {
    std::string const daughter = physvol(fmt::format("v{}", level + 1));
    sample.volumes +=
        volume(fmt::format("v{}", level), level + 1 < depth ? daughter + daughter : "");
  }
  CHECK(sample.read().volumes.size() == depth + 1);
}

TEST_CASE("Bad structures are refused") {
  check_refused({.world = physvol("world")}, 6, "the volume 'world' contains itself");
  check_refused({.volumes = volume("a", physvol("b")) + "\n" + volume("b", physvol("a")),
                 .world = physvol("a")},
                6, "volumeref in volume 'b': the volume 'a' contains itself");
  check_refused({.volumes = volume("layer"), .world = physvol("layr")}, 6,
                "the volume 'layr' is not defined; did you mean 'layer'?");
  check_refused({.volumes = volume("a0x55d0c8a0"), .world = physvol("a")}, 6,
                "did you mean 'a0x55d0c8a0'?");
  check_refused({.volumes = "<volume name='a'/>", .world = physvol("a")}, 5,
                "volume 'a': it has no <solidref>");
  check_refused(with_placed("", "cub"), 5, "did you mean 'cube'?");
  check_refused({.world = "<physvol name='p'/>"}, 6, "physvol 'p': it has no <volumeref>");
  check_refused({.world = physvol("a", "<positionref ref='p'/>")}, 6, "the position 'p' is not");
  check_refused({.world = physvol("a", "<position/><position/>")}, 6, "already a <position>");
  check_refused({.world = physvol("a", "<scale z='0'/>")}, 6, "a factor is 0");
}

TEST_CASE("A volume has the cuts of its own region, or else of its mother's") {
  Detector const detector =
      Sample{.volumes = volume("shared") + volume("core0x1") + volume("core0x2") + volume("cell") +
                        volume("calo", physvol("cell") + physvol("core0x1") + physvol("core0x2") +
                                           physvol("shared")) +
                        volume("pipe0x55d0c8a0"),
             .world = physvol("calo") + physvol("pipe0x55d0c8a0") + physvol("shared"),
             .userinfo = auxiliary("Region", "fine",
                                   auxiliary("volume", "calo") + cut("gamcut", "1") +
                                       cut("ecut", "2") + cut("poscut", "3") + cut("pcut", "4")) +
                         auxiliary("Region", "bare",
                                   auxiliary("volume", "core0x2") + auxiliary("volume", "pipe")) +
                         auxiliary("Region", "DefaultRegionForTheWorld0x23729b0",
                                   auxiliary("volume", "world") + cut("gamcut", "50"))}
          .read();
  std::vector<double> photon_cuts;
  photon_cuts.reserve(detector.volumes.size());
  for (auto const& each : detector.volumes) photon_cuts.push_back(each.cuts.photon.value_or(-1));
  CHECK(photon_cuts == std::vector<double>{0.1, 0.1, -1, 0.1, 0.1, -1, 5});
  CHECK(detector.volumes[3].cuts.electron == 0.2);
  CHECK(detector.volumes[3].cuts.positron == 0.3);
  CHECK(!detector.volumes.back().cuts.electron);
}

Detector with_input(std::string const& toml) {
  std::string const air = "<materialref ref='G4_AIR'/>";
  Scratch const scratch;
  scratch.write("a.gdml",
                Sample{.volumes = volume("cell", air) + volume("calo", air + physvol("cell")) +
                                  volume("wire", air) + volume("tracker", air + physvol("wire")),
                       .world = air + physvol("calo") + physvol("tracker"),
                       .userinfo = auxiliary(
                           "Region", "r",
                           auxiliary("volume", "calo") + cut("gamcut", "10") + cut("ecut", "20"))}
                    .text());
  return transport::read_detector(
      io::Section::load(scratch.write("a.toml", "geometry.file = 'a.gdml'\n" + toml), {}));
}

TEST_CASE("The input's regions override the file's, particle by particle") {
  Detector const detector = with_input(
      "[[region]]\nname = 'all'\nvolumes = 'world'\nrange_cut = '3 cm'\nphoton_cut = '4 cm'\n"
      "[[region]]\nname = 'fine'\nvolumes = ['ca*', 'wire']\nelectron_cut = '5 cm'\n");
  std::vector<double> photon;
  std::vector<double> electron;
  for (auto const& each : detector.volumes) {
    photon.push_back(each.cuts.photon.value_or(-1));
    electron.push_back(each.cuts.electron.value_or(-1));
  }
  CHECK(photon == std::vector<double>{1, 1, 4, 4, 4});
  CHECK(electron == std::vector<double>{5, 5, 5, 3, 3});
  CHECK(detector.warnings.empty());

  std::string const region = "[[region]]\nname = 'r'\nvolumes = 'calo'\n";
  CHECK_THAT(
      with_input("physics.range_cut = '1 mm'\n" + region + "range_cut = '1 cm'").warnings.at(0),
      mentions("a.toml:2: physics.range_cut applies everywhere"));
  CHECK_THROWS_WITH(with_input(region), mentions("a.toml:3: the region has no cut"));
  CHECK_THROWS_WITH(with_input(region + "range_cut = '-1 mm'"), mentions("a.toml:5: "));
  CHECK_THROWS_WITH(with_input(region + "range_cut = '1 mm'\n" + region),
                    mentions("earlier region"));
}

TEST_CASE("Bad regions are refused") {
  std::string const root = auxiliary("volume", "world");
  check_warned({.userinfo = auxiliary("Region", "r", auxiliary("volume", "word"))}, 7,
               "did you mean 'world'?");
  check_refused({.userinfo = auxiliary("Region", "r", root) + auxiliary("Region", "s", root)}, 7,
                "the volume 'world' is already in the region 'r'");
  check_refused({.userinfo = auxiliary("Region", "r", cut("ecut", "-1"))}, 7,
                "the cut is negative");
  check_refused({.userinfo = auxiliary("Region", "r", auxiliary("ecut", "1"))}, 7, "has no unit");
}

}  // namespace
}  // namespace fluence::test
