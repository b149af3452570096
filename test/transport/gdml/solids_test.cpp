#include <fmt/format.h>

#include "surface.hpp"

namespace fluence::test {
namespace {

TEST_CASE("Solids default to millimetres, radians and no hole") {
  check_surface("<box name='s' x='20' y='40' z='60'/>", {}, {1, 1, 2, 2, 3, 3});
  check_surface("<orb name='s' r='20'/>", {}, {2, 2, 2, 2, 2, 2});
  check_surface("<tube name='s' rmax='20' z='60' deltaphi='2*pi'/>", {}, {2, 2, 2, 2, 3, 3});
  check_surface("<cone name='s' rmax1='10' rmax2='30' z='60' deltaphi='2*pi'/>", {},
                {2, 2, 2, 2, 3, 3});
  check_surface("<sphere name='s' rmax='50' deltaphi='2*pi' deltatheta='pi/2'/>", {0, 0, 3},
                {4, 4, 4, 4, 2, 3});
}

// The distances are from DistanceToOut of Geant4 11.4, which read the same GDML.
TEST_CASE("Each parameter of a solid means what it does in Geant4") {
  std::string const head = " name='s' lunit='cm' aunit='deg' ";
  check_surface("<trd" + head + "x1='6' x2='2' y1='4' y2='10' z='12'/>", {0.5, 1, 0.7},
                {1.3833333, 2.3833333, 2.675, 4.675, 5.3, 6.7});
  check_surface("<trap" + head +
                    "z='12' theta='20' phi='35' y1='8' x1='6' x2='8' alpha1='10' "
                    "y2='4' x3='3' x4='4' alpha2='10'/>",
                {0.5, 1, 0.7}, {2.4889120, 2.7703875, 2.0294687, 3.7371980, 5.3, 6.7});
  check_surface("<para" + head + "x='6' y='8' z='12' alpha='15' theta='25' phi='40'/>",
                {0.5, 2, 0.7}, {3.2297271, 2.7702729, 2.2098157, 5.7901843, 5.3, 6.7});
  check_surface("<tube" + head + "rmin='1' rmax='5' z='8' startphi='30' deltaphi='100'/>",
                {0.5, 2.5, 0.7}, {3.8301270, 2.5977491, 2.4749372, 1.6339746, 3.3, 4.7});
  check_surface("<cone" + head +
                    "rmin1='1' rmax1='4' rmin2='2' rmax2='7' z='8' startphi='30' deltaphi='100'/>",
                {0.5, 2.5, 0.7}, {3.8301270, 2.5977491, 3.2407670, 0.9932962, 3.3, 4.7});
  check_surface(
      "<sphere" + head +
          "rmin='1' rmax='5' startphi='30' deltaphi='100' starttheta='20' deltatheta='90'/>",
      {0.5, 2.5, 0.7}, {3.7731721, 2.5977491, 2.4254441, 1.9900980, 3.6011626, 1.6279457});
}

TEST_CASE("Degenerate traps and cones are accepted") {
  auto const trap = [](std::string const& lengths) {
    return "<trap name='s' lunit='cm' z='4' theta='0' phi='0' alpha1='0' alpha2='0' " + lengths +
           "/>";
  };
  for (std::string const tip : {"0", "1e-14"}) {
    check_surface(trap(fmt::format("y1='2' y2='2' x1='4' x3='4' x2='{0}' x4='{0}'", tip)), {},
                  {1, 1, 1, 1, 2, 2});
  }
  check_surface(trap("y1='4' x1='4' x2='4' y2='0' x3='0' x4='0'"), {}, {1, 1, 1, 1, 2, 2});
  check_surface(trap("y1='2' x1='2' x2='2' y2='2' x3='2' x4='2.0000007'"), {}, {1, 1, 1, 1, 2, 2});
  check_warned(with_placed(trap("y1='2' x1='2' x2='2' y2='2' x3='2' x4='2.0000009'")), 4,
               "trap 's': its sides are not planar");
  check_surface("<cone name='s' rmin1='30' rmax1='10' rmin2='10' rmax2='30' z='40' deltaphi='7'/>",
                {2, 0, 1}, {0.5, 0.5, 1.5, 1.5, 1, 1});
}

TEST_CASE("Bad solids are refused") {
  check_refused(with_placed("<box name='b' x='1' y='0' z='1'/>", "b"), 4,
                "box 'b': its lengths must be positive");
  check_refused(with_placed("<tube name='t' rmin='2' rmax='1' z='1' deltaphi='1'/>", "t"), 4,
                "tube 't': its outer radius");
  check_refused(with_placed("<trd name='t' x1='0' x2='0' y1='1' y2='2' z='1'/>", "t"), 4,
                "trd 't': its lengths along x and y must be positive at one end");
  check_refused(
      with_placed("<para name='p' x='1' y='1' z='1' alpha='0' theta='pi/2' phi='0'/>", "p"), 4,
      "para 'p': it cannot lean by 90 degrees");
  check_refused(with_placed("<cone name='c' rmax1='-1' rmax2='2' z='1' deltaphi='1'/>", "c"), 4,
                "cone 'c': its radii must not be negative");
  check_refused(with_placed("<box name='b' x='1' z='1'/>", "b"), 4, "which leave out y");
  check_refused(with_placed("<orb name='o' r='1' lunits='cm'/>", "o"), 4,
                "orb 'o': unknown attribute 'lunits'; did you mean 'lunit'?");
  check_refused(with_placed("<tube name='t' rmax='1' z='1' deltaphi='1' aunit='mm'/>", "t"), 4,
                "aunit=\"mm\" is not a unit of angle");
  check_refused(with_placed("<tubs name='t'/>", "t"), 4, "did you mean 'tube'?");
  CHECK_THAT(Sample{.solids = "<orb name='cube' r='1'/>"}.read().warnings.at(0),
             mentions("already defined on line 4"));
}

}  // namespace
}  // namespace fluence::test
