#include "sample.hpp"
#include "surface.hpp"

namespace fluence::test {
namespace {

/// The corners of a unit tetrahedron in cm, and a point in the plane of three of them.
Sample with_corners(std::string const& solid) {
  return {.define =
              "<position name='o'/><position name='x' x='1' unit='cm'/>"
              "<position name='y' y='10'/><position name='z' z='10'/>"
              "<position name='xy' x='10' y='10'/><position name='zx' x='-10' z='10'/>"
              "<position name='yx' x='-10' y='10'/>",
          .solids = solid,
          .volumes = "<volume name='a'><solidref ref='s'/></volume>",
          .world = physvol("a")};
}

void check_box_around(std::string const& solid, Vec3 low, Vec3 high) {
  CAPTURE(solid);
  transport::Extent const extent = with_corners(solid).read().volumes.front().solid.extent();
  check_near(extent.low, low);
  check_near(extent.high, high);
}

void check_impossible(std::string const& solid, std::string const& cause) {
  check_refused(with_corners(solid), 4, cause);
}

std::string element(std::string const& tag, std::string const& attributes,
                    std::string const& content = {}) {
  return "<" + tag + " name='s' " + attributes + ">" + content + "</" + tag + ">";
}

std::string facet(std::string const& a, std::string const& b, std::string const& c,
                  std::string const& more = {}) {
  return "<triangular vertex1='" + a + "' vertex2='" + b + "' vertex3='" + c + "' " + more + "/>";
}

std::string const two_planes = "<zplane z='3' rmax='2'/><zplane z='1' rmin='1' rmax='2'/>";
std::string const rz_triangle =
    "<rzpoint r='0' z='1'/><rzpoint r='2' z='1'/><rzpoint r='0' z='3'/>";
std::string const xy_triangle =
    "<twoDimVertex x='0' y='0'/><twoDimVertex x='1' y='0'/><twoDimVertex x='0' y='1'/>";
std::string const three_facets = facet("o", "y", "x") + facet("o", "x", "z") + facet("o", "z", "y");

TEST_CASE("Polycones and polyhedra take Geant4's units, turns and radii") {
  for (std::string const width : {"0", "-1", "7"}) {
    check_box_around(element("polycone", "deltaphi='" + width + "'", two_planes), {-0.2, -0.2, 0.1},
                     {0.2, 0.2, 0.3});
  }
  check_box_around(element("genericPolycone", "lunit='cm' aunit='deg' startphi='-90' deltaphi='90'",
                           rz_triangle),
                   {0, -2, 1}, {2, 0, 3});
  std::string const square = "lunit='cm' startphi='pi/4' deltaphi='2*pi' numsides='4'";
  check_box_around(element("polyhedra", square, two_planes), {-2, -2, 1}, {2, 2, 3});
  double const side = std::sqrt(2.0);
  check_box_around(element("genericPolyhedra", square, rz_triangle), {-side, -side, 1},
                   {side, side, 3});
}

TEST_CASE("An xtru's unit applies to its offsets and not to its scales") {
  check_box_around(element("xtru", "lunit='cm'",
                           xy_triangle + "<section zPosition='-1'/>"
                                         "<section zPosition='2' xOffset='5' scalingFactor='3'/>"),
                   {0, 0, -1}, {8, 3, 2});
}

TEST_CASE("Vertices are scaled by the unit of a tet or a facet, as in Geant4") {
  check_box_around(element("tet", "vertex1='o' vertex2='x' vertex3='y' vertex4='z' lunit='cm'"), {},
                   {10, 10, 10});
  check_box_around(
      element("tessellated", "lunit='m'", three_facets + facet("x", "yx", "zx", "type='RELATIVE'")),
      {}, {1, 1, 1});
  std::string const cm = "lunit='cm'";
  check_box_around(element("tessellated", "",
                           facet("o", "y", "x", cm) + facet("o", "x", "z", cm) +
                               facet("o", "z", "y", cm) + facet("x", "y", "z", cm)),
                   {}, {10, 10, 10});
}

TEST_CASE("A loop may make the planes of a polycone") {
  std::string const cone =
      "<define><variable name='i' value='0'/></define>" +
      element("polycone", "deltaphi='2*pi' lunit='cm'",
              "<loop for='i' from='0' to='3' step='1'><zplane z='i' rmax='1+i*i'/></loop>");
  check_surface(cone, {0, 0, 1.5}, {3.5, 3.5, 3.5, 3.5, 1.5, 1.5});
}

/// The sides of a prism from z = 0 to 2 cm over an L, whose arms are 1 cm wide and 3 cm long.
/// Loops make its corners, low_0 to low_6 and high_0 to high_6, and its facets.
std::string open_prism(std::string const& more_facets = {}) {
  return R"(<define><variable name='i' value='0'/>
    <matrix name='at' coldim='2' values='0 0  3 0  3 1  1 1  1 3  0 3  0 0'/>
    <loop for='i' from='1' to='7' step='1'>
      <position name='low[i]' x='at[i,1]' y='at[i,2]' unit='cm'/>
      <position name='high[i]' x='at[i,1]' y='at[i,2]' z='2' unit='cm'/>
    </loop></define>
    <tessellated name='s'><loop for='i' from='1' to='6' step='1'>
      <quadrangular vertex1='low[i]' vertex2='low[i+1]' vertex3='high[i+1]' vertex4='high[i]'/>
    </loop>)" +
         more_facets + "</tessellated>";
}

/// Facets of one end of that, which face up.
std::string prism_end(std::string const& end) {
  return "<loop for='i' from='2' to='5' step='1'>" +
         facet(end + "[1]", end + "[i]", end + "[i+1]") + "</loop>";
}

TEST_CASE("Holes in a mesh are patched, and stray facets turned, with a warning") {
  auto const [ends, warning] = GENERATE(table<std::string, std::string>({
      {"", "2 holes in its surface were patched"},
      {prism_end("high"), "a hole in its surface was patched"},
      {prism_end("high") + prism_end("low"), "4 of its triangles faced the wrong way"},
      {prism_end("low"), "4 of its triangles faced the wrong way and were turned, and a hole"},
  }));
  std::string const prism = open_prism(ends);
  check_surface(prism, {2.5, 0.25, 0.5}, {0.5, 2.5, 0.75, 0.25, 1.5, 0.5});
  transport::Detector const detector = with_corners(prism).read();
  REQUIRE(detector.warnings.size() == 1);
  CHECK_THAT(detector.warnings[0], mentions("sample.gdml:10: tessellated 's': " + warning));

  // No patch covers the corner between the arms.
  transport::HostSolid const host_solid(detector.volumes.front().solid);
  for (double const z : {-0.5, 1.0, 2.5}) CHECK(host_solid.height({1.5, 1.4, z}) > 0);
}

TEST_CASE("Holes that meet at a corner are both patched") {
  // An octahedron, less the facets over x, y > 0 and x, y < 0 above z = 0.
  std::string const solid =
      "<define><position name='e' x='10'/><position name='n' y='10'/><position name='w' x='-10'/>"
      "<position name='s' y='-10'/><position name='u' z='10'/><position name='d' "
      "z='-10'/></define>" +
      element("tessellated", "",
              facet("n", "w", "u") + facet("s", "e", "u") + facet("n", "e", "d") +
                  facet("w", "n", "d") + facet("s", "w", "d") + facet("e", "s", "d"));
  check_surface(solid, {0.1, 0.2, 0.3}, {0.4, 0.6, 0.4, 0.8, 0.4, 1.0});
  check_surface(solid, {-0.1, -0.2, 0.3}, {0.6, 0.4, 0.8, 0.4, 0.4, 1.0});
}

TEST_CASE("Impossible polycones and polyhedra are refused") {
  auto const polycone = [](std::string const& planes) {
    return element("polycone", "deltaphi='1'", planes);
  };
  check_impossible(polycone("<zplane z='0' rmax='1'/>"), "polycone 's': it needs at least two");
  check_impossible(polycone(two_planes + "<zplane z='0' rmin='2' rmax='1'/>"), "no inner radius");
  check_impossible(polycone(two_planes + "<zplane z='0' rmin='-1' rmax='1'/>"), "negative");
  check_impossible(polycone(two_planes + "<zplane z='2' rmax='2'/>"), "crosses itself");
  check_impossible(polycone(two_planes + "<zplane z='-1e200' rmax='1'/>"), "too large");
  check_impossible(polycone("<zplane z='0' rmax='1'/><zplane z='0' rmax='2'/>"), "no area");
  check_impossible(polycone(rz_triangle), "it needs at least two z planes");
  check_impossible(element("polycone", "deltaphi='1' lunit='deg'", two_planes), "unit of length");
  check_impossible(
      element("genericPolycone", "deltaphi='1'", rz_triangle + "<rzpoint r='2' z='3'/>"),
      "genericPolycone 's': its outline crosses itself");
  for (std::string const sides : {"0", "-3", "1e9"}) {
    check_impossible(element("polyhedra", "deltaphi='1' numsides='" + sides + "'", two_planes),
                     "polyhedra 's': its number of sides");
  }
  check_impossible(element("polyhedra", "deltaphi='2*pi' numsides='2'", two_planes), "180 degrees");
}

TEST_CASE("Impossible extrusions and meshes are refused") {
  std::string const base = xy_triangle + "<section zPosition='0'/>";
  check_impossible(element("xtru", "", base), "xtru 's': it needs at least two sections");
  check_impossible(element("xtru", "", base + "<section zPosition='0'/>"), "must be apart");
  check_impossible(element("xtru", "", base + "<section zPosition='1' scalingFactor='-1'/>"),
                   "must be positive");
  check_impossible(element("xtru", "", "<section zPosition='0'/><section zPosition='1'/>"),
                   "no area");
  check_impossible(element("tet", "vertex1='o' vertex2='x' vertex3='y' vertex4='xy'"),
                   "tet 's': it is flat");
  check_impossible(element("tet", "vertex1='o' vertex2='x' vertex3='y' vertex4='y'"), "it is flat");
  check_impossible(element("tessellated", ""), "no facets");
  for (std::string const& sheet :
       {facet("o", "y", "x"), facet("o", "y", "x") + facet("o", "x", "z")}) {
    check_impossible(element("tessellated", "", sheet),
                     "tessellated 's': its surface is not closed");
  }
  check_impossible(element("tessellated", "",
                           facet("o", "x", "y") + facet("x", "y", "z") + facet("y", "z", "zx") +
                               facet("z", "zx", "o") + facet("zx", "o", "x")),
                   "one-sided");
  check_impossible(element("tessellated", "", facet("x", "y", "w")), "position 'w' is not defined");
}

}  // namespace
}  // namespace fluence::test
