#include <fmt/format.h>

#include "sample.hpp"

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
  check_refused({.volumes = volume("a", physvol("b")) + "\n" + volume("b", physvol("a"))}, 6,
                "volumeref in volume 'b': the volume 'a' contains itself");
  check_refused({.volumes = volume("layer"), .world = physvol("layr")}, 6,
                "the volume 'layr' is not defined; did you mean 'layer'?");
  check_refused({.volumes = volume("a0x55d0c8a0"), .world = physvol("a")}, 6,
                "did you mean 'a0x55d0c8a0'?");
  check_refused({.volumes = volume("world")}, 6, "already defined on line 5");
  check_refused({.volumes = "<volume name='a'/>"}, 5, "volume 'a': it has no <solidref>");
  check_refused({.volumes = "<volume name='a'><solidref ref='cub'/></volume>"}, 5,
                "did you mean 'cube'?");
  check_refused({.world = "<physvol name='p'/>"}, 6, "physvol 'p': it has no <volumeref>");
  check_refused({.world = physvol("a", "<positionref ref='p'/>")}, 6, "the position 'p' is not");
  check_refused({.world = physvol("a", "<position/><position/>")}, 6, "already a <position>");
  check_refused({.world = physvol("a", "<scale z='-2'/>")}, 6, "does more than reflect");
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

TEST_CASE("Bad regions are refused") {
  std::string const root = auxiliary("volume", "world");
  check_refused({.userinfo = auxiliary("Region", "r", auxiliary("volume", "word"))}, 7,
                "did you mean 'world'?");
  check_refused({.userinfo = auxiliary("Region", "r", root) + auxiliary("Region", "s", root)}, 7,
                "the volume 'world' is already in the region 'r'");
  check_refused({.userinfo = auxiliary("Region", "r", cut("ecut", "-1"))}, 7,
                "the cut is negative");
  check_refused({.userinfo = auxiliary("Region", "r", auxiliary("ecut", "1"))}, 7, "has no unit");
}

}  // namespace
}  // namespace fluence::test
