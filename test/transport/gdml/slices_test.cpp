#include <fmt/format.h>

#include "sample.hpp"
#include "transport/solid/host_solid.hpp"

// test/geant4/detectors compares shapes with Geant4's. These cover what that cannot.
namespace fluence::test {
namespace {

std::string replica(std::string const& part, std::string const& axis, std::string const& number,
                    std::string const& width) {
  return fmt::format(
      "<replicavol number='{}'><volumeref ref='{}'/><replicate_along_axis><direction {}='1'/>"
      "<width value='{}'/></replicate_along_axis></replicavol>",
      number, part, axis, width);
}

std::string division(std::string const& attributes) {
  return "<divisionvol " + attributes + "><volumeref ref='part'/></divisionvol>";
}

/// The solid, named 's', is that of a mother on line 5.
Sample sliced(std::string const& solid, std::string const& content, std::string const& more = {}) {
  return {.solids = solid,
          .volumes = volume("part") + more + "<volume name='mother'><solidref ref='s'/>" + content +
                     "</volume>",
          .world = physvol("mother")};
}

transport::Volume const& mother_in(transport::Detector const& detector) {
  return detector.volumes.end()[-2];
}

/// The copy numbers of the slices that hold a point of the mother.
std::vector<int> copies_at(transport::Detector const& detector, Vec3 point) {
  std::vector<int> numbers;
  for (transport::Daughter const& copy : mother_in(detector).daughters) {
    if (transport::HostSolid(detector.solid_of(copy)).height(copy.transform.point_in(point)) < 0) {
      numbers.push_back(copy.copy_number);
    }
  }
  return numbers;
}

constexpr char const* sliced_box = "<box name='s' x='100' y='20' z='40'/>";
constexpr char const* sliced_tube = "<tube name='s' rmax='60' z='40' deltaphi='2*pi'/>";

TEST_CASE("A billion parallel slices are one row") {
  std::string const content =
      GENERATE(replica("part", "x", "1e9", "1e-7"), division("axis='kXAxis' number='1e9'"),
               division("axis='kXAxis' width='1e-10' unit='m'"));
  transport::Detector const detector = sliced(sliced_box, content).read();
  transport::Volume const& mother = mother_in(detector);
  REQUIRE(mother.daughters.size() == 1);
  CHECK(mother.copies_of_each_daughter() == 1'000'000'000);
  check_near(detector.solid_of(mother.daughters[0]).extent().high, {0.5e-8, 1, 2});
  check_near(mother.daughters[0].transform.origin, {-5 + 0.5e-8, 0, 0});
}

TEST_CASE("Divisions along phi count from the mother's start and the offset") {
  std::string const phi = "name='s' startphi='20' deltaphi='250' aunit='deg'";
  std::string const planes = "<zplane z='-20' rmax='60'/><zplane z='30' rmax='50'/>";
  auto const [solid, offset] = GENERATE_COPY(table<std::string, double>(
      {{"<tube rmax='60' z='40' " + phi + "/>", 30},
       {"<cone rmax1='60' rmax2='50' z='40' " + phi + "/>", 30},
       {"<polycone " + phi + ">" + planes + "</polycone>", 30},
       {"<polyhedra numsides='5' " + phi + ">" + planes + "</polyhedra>", 0}}));
  transport::Detector const detector =
      sliced(solid, division("axis='kPhi' width='50' offset='30' unit='deg'")).read();
  for (int i = 0; i < 360; ++i) {
    double const degrees = i + 0.5;
    CAPTURE(solid, degrees);
    int const copy = static_cast<int>(std::floor((degrees - 20 - offset) / 50));
    double const angle = degrees * pi / 180;
    CHECK(copies_at(detector, {4 * std::cos(angle), 4 * std::sin(angle), 0}) ==
          (copy >= 0 && copy < (offset == 0 ? 5 : 4) ? std::vector{copy} : std::vector<int>{}));
  }
}

TEST_CASE("A division of a reflected solid takes its offset from the other end") {
  transport::Detector const detector =
      sliced(
          "<cone name='c' rmax1='10' rmax2='50' z='40' deltaphi='2*pi'/>"
          "<reflectedSolid name='s' solid='c' sz='-1'/>",
          division("axis='kZAxis' number='3' offset='10'"))
          .read();
  CHECK(copies_at(detector, {4, 0, -1.5}) == std::vector{0});
  CHECK(copies_at(detector, {4, 0, 0.5}).empty());
  CHECK(copies_at(detector, {0, 0, 1.5}).empty());
}

TEST_CASE("Sliced rings have a variant each") {
  transport::Detector const detector = sliced(sliced_tube, replica("ring", "rho", "3", "20"),
                                              volume("ring", replica("part", "phi", "8", "pi/4")))
                                           .read();
  REQUIRE(detector.volumes.size() == 6);
  CHECK(copies_at(detector, {0, 3, 0}) == std::vector{1});
  for (std::size_t i = 0; i < 3; ++i) {
    transport::Volume const& ring = detector.volumes[mother_in(detector).daughters.at(i).volume];
    CHECK(ring.is_variant == (i > 0));
    CHECK_THAT(detector.solid_of(ring.daughters.at(7)).extent().high.x, WithinRel(2.0 * (i + 1)));
  }
}

TEST_CASE("Parameterised copies that Geant4 misreads have the dimensions in the file") {
  auto const copy = [](std::string const& z, std::string const& dimensions) {
    return "<parameters><position z='" + z + "'/>" + dimensions + "</parameters>";
  };
  transport::Detector const detector =
      sliced(sliced_box,
             "<paramvol ncopies='3'><volumeref ref='part'/><parameterised_position_size>" +
                 copy("-10", "<orb_dimensions r='0.2' lunit='cm'/>") +
                 copy("0", "<para_dimensions x='4' y='6' z='8' alpha='pi/4' theta='0' phi='0'/>") +
                 copy("10", "<hype_dimensions rmin='0' rmax='3' inst='0' outst='pi/4' z='8'/>") +
                 "</parameterised_position_size></paramvol>")
          .read();
  std::vector<transport::Daughter> const& copies = mother_in(detector).daughters;
  check_near(detector.solid_of(copies.at(0)).extent().high, {0.2, 0.2, 0.2});
  check_near(detector.solid_of(copies.at(1)).extent().high, {0.5, 0.3, 0.4});
  check_near(detector.solid_of(copies.at(2)).extent().high, {0.5, 0.5, 0.4});
  CHECK(copies_at(detector, {0, 0, 1}) == std::vector{2});
}

TEST_CASE("Bad replicas and divisions are refused") {
  auto const check = [](char const* solid, std::string const& content, std::string const& message) {
    check_refused(sliced(solid, content), 5, message);
  };
  check(sliced_box, replica("part", "x", "0", "1"), "its number is 0");
  check(sliced_box, replica("part", "x", "2", "-1"), "its width is -0.1");
  check(sliced_box, replica("mother", "x", "2", "50"), "the volume 'mother' contains itself");
  check(sliced_box, replica("part", "x", "2", "50") + physvol("part"), "only daughter");
  check(sliced_tube, replica("part", "phi", "6", "60"), "more than a full turn");
  check(sliced_tube, replica("part", "rho", "1e9", "1e-8"), "over 250000 slices");
  check(sliced_box, division("axis='kXAxis'"), "give a positive number");
  check(sliced_box, division("axis='kXAxis' number='3' width='40'"), "do not fit in the 10 cm");
  check(sliced_box, division("axis='kXAxis' number='3' offset='100'"), "do not fit");
  check(sliced_box, division("axis='kXAxis' width='1e-300'"), "too many slices");
  check(sliced_box, division("axis='kRho' number='2'"), "cannot be divided along 'kRho'");
  check("<orb name='s' r='1'/>", division("axis='kRho' number='2'"), "cannot be divided");
}

}  // namespace
}  // namespace fluence::test
