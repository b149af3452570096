#include "surface.hpp"

namespace fluence::test {
namespace {

std::string in_cm_and_degrees(std::string const& tag, std::string const& attributes) {
  return "<" + tag + " name='s' lunit='cm' aunit='deg' " + attributes + "/>";
}

// The distances are from DistanceToOut of Geant4 11.4, which read the same GDML.
TEST_CASE("Each parameter of a curved solid means what it does in Geant4") {
  auto const check = [](char const* tag, char const* attributes, std::array<double, 6> distances) {
    check_surface(in_cm_and_degrees(tag, attributes), {2.5, 0.5, 0.7}, distances);
  };
  check("cutTube",
        "rmin='1' rmax='5' z='12' startphi='330' deltaphi='100' lowX='0' lowY='-1' "
        "lowZ='-2' highX='1' highY='1' highZ='3'",
        {2.4749372, 1.6339746, 3.8301270, 1.9433757, 4.3000000, 6.9500000});
  check("eltube", "dx='4' dy='2' dz='3'",
        {1.3729833, 6.3729833, 1.0612495, 2.0612495, 2.3000000, 3.7000000});
  check("ellipsoid", "ax='4' by='3' cz='5' zcut1='-1' zcut2='3'",
        {1.4040947, 6.4040947, 1.8039043, 2.8039043, 2.3000000, 1.7000000});
  check("elcone", "dx='0.7' dy='0.4' zmax='6' zcut='9'",
        {1.1053398, 6.1053398, 1.0663919, 2.0663919, 1.5161393, 6.7000000});
  check("paraboloid", "rlo='1' rhi='5' dz='4'",
        {1.3535698, 6.3535698, 2.4748950, 3.4748950, 3.3000000, 2.8666667});
  check("hype", "rmin='1' rmax='2.6' inst='30' outst='40' z='12'",
        {0.1182061, 1.5443153, 0.4246638, 1.4246638, 3.3620192, 4.7620192});
  check("torus", "rmin='0.3' rmax='1.5' rtor='3' startphi='5' deltaphi='25'",
        {1.7976621, 0.9030966, 0.9433757, 0.2812783, 0.7307545, 2.1307545});
  check("arb8",
        "dz='3' v1x='-4' v1y='-4' v2x='-4' v2y='4' v3x='5' v3y='4' v4x='4' v4y='-4' "
        "v5x='-4' v5y='-1' v6x='-1' v6y='4' v7x='4' v7y='1' v8x='2' v8y='-4'",
        {1.4495935, 5.7028455, 2.1832908, 4.4270936, 2.3000000, 3.7000000});
  check("twistedbox", "PhiTwist='70' x='8' y='4' z='10'",
        {1.4718073, 6.5575376, 1.7216618, 2.2930106, 4.3000000, 5.7000000});
  check("twistedtrd", "PhiTwist='-40' x1='9' x2='5' y1='3' y2='6' z='10'",
        {0.8884703, 5.8395621, 1.7355445, 2.9800853, 4.3000000, 5.7000000});
  check("twistedtrap",
        "PhiTwist='30' z='10' Theta='20' Phi='110' Alph='15' y1='6' x1='5' x2='8' y2='4' "
        "x3='6' x4='8'",
        {0.8674447, 5.9845614, 2.2659133, 1.8365982, 3.1150302, 5.7000000});
  check("twistedtubs", "twistedangle='60' endinnerrad='2' endouterrad='4' zlen='8' phi='50'",
        {0.9456494, 0.8324794, 0.9884885, 1.3720907, 3.3000000, 2.3876415});
  check("twistedtubs",
        "twistedangle='-70' midinnerrad='2' midouterrad='4' negativeEndz='-2' "
        "positiveEndz='5' nseg='4' totphi='240'",
        {1.4879512, 0.5536088, 0.6341154, 2.2897426, 1.7156275, 2.7000000});
}

TEST_CASE("An ellipsoid's absent cut is at zero if the other leaves room for that") {
  auto const cut = [](std::string const& cuts) {
    return in_cm_and_degrees("ellipsoid", "ax='5' by='10' cz='5' " + cuts);
  };
  for (char const* cuts : {"", "zcut1='0' zcut2='0'", "zcut1='-1e6' zcut2='1e6'"}) {
    check_surface(cut(cuts), {}, {5, 5, 10, 10, 5, 5});
  }
  check_surface(cut("zcut2='4'"), {0, 0, 3}, {4, 4, 8, 8, 1, 3});
  check_surface(cut("zcut1='-4'"), {0, 0, -3}, {4, 4, 8, 8, 3, 1});
  check_surface(cut("zcut1='1'"), {0, 0, 3}, {4, 4, 8, 8, 2, 2});
}

TEST_CASE("Only the tangents of a hype's stereo angles matter") {
  // Both are 1 in size, so the walls are r^2 = 9 + z^2 and r^2 = 25 + z^2.
  double const waist_to_hole = std::sqrt(7.0);
  check_surface(in_cm_and_degrees("hype", "rmin='3' rmax='5' inst='135' outst='-585' z='20'"),
                {4, 0, 0}, {1, 1, 3, 3, waist_to_hole, waist_to_hole});
}

TEST_CASE("Impossible curved solids are refused") {
  auto const check = [](std::string const& tag, std::string const& attributes, char const* cause) {
    check_refused(with_placed(in_cm_and_degrees(tag, attributes)), 4, tag + " 's': " + cause);
  };
  std::string const tube = "rmax='5' z='2' deltaphi='360' lowX='0' lowY='0' highY='0' highZ='1' ";
  check("cutTube", tube + "lowZ='1' highX='0.1'", "the normals of its ends must point out");
  check("cutTube", tube + "lowZ='-1' highX='0.41'", "its ends cross");
  check("eltube", "dx='1' dy='0' dz='1'", "its semi-axes must be positive");
  check("ellipsoid", "ax='1' by='1' cz='1' zcut1='1' zcut2='2'", "its cuts in z leave nothing");
  check("elcone", "dx='1' dy='-1' zmax='1' zcut='1'", "its slopes");
  check("paraboloid", "rlo='1' rhi='1' dz='1'", "its radii at -z and +z must differ");
  check("hype", "rmin='1' rmax='2' inst='45' outst='0' z='4'", "its outer radius");
  check("hype", "rmin='1' rmax='2' inst='0' outst='90' z='4'", "its stereo angles");
  check("torus", "rmax='2' rtor='2' deltaphi='360'", "its swept radius");
  check("torus", "rmax='1' rtor='2' deltaphi='0'", "the range of phi");
  check("twistedbox", "PhiTwist='1e9' x='1' y='1' z='1'", "it must not twist");
  check("twistedtubs", "twistedangle='200' endouterrad='2' zlen='1' phi='9'", "it must twist by");
  check("twistedtubs", "twistedangle='20' midouterrad='2' phi='9'", "its length along z");

  std::string const base =
      "dz='1' v1x='0' v1y='0' v2x='0' v2y='4' v3x='4' v3y='4' v4x='4' v4y='0' ";
  check("arb8", base + "v5x='0' v5y='0' v6x='0' v6y='4' v7x='1' v7y='1' v8x='4' v8y='0'",
        "its ends must be convex");
  check("arb8", base + "v5x='3' v5y='3' v6x='3' v6y='1' v7x='1' v7y='1' v8x='1' v8y='3'",
        "one of its sides twists by more than 90 degrees");
  check("arb8", base + "v5x='0' v5y='0' v6x='4' v6y='0' v7x='4' v7y='4' v8x='0' v8y='4'",
        "its corners enclose no volume");
}

}  // namespace
}  // namespace fluence::test
