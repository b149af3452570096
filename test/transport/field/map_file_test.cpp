#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "transport/field/map_grid.hpp"

namespace fluence::test {
namespace {

std::string sample_map(std::string const& name) {
  return read_file(source_path("test/transport/field/maps/" + name));
}

std::string sample_with(std::string const& name, std::string const& from, std::string const& to) {
  std::string text = sample_map(name);
  return text.replace(text.find(from), from.size(), to);
}

struct LoadedMap {
  transport::MapTables tables;
  transport::MapGrid grid;

  explicit LoadedMap(std::string const& text, transport::MapUnits const& given = {})
      : grid(tables.add(transport::read_map_file(Scratch().write("map", text), given), 1, {})) {}

  Vec3 at(Vec3 point) const {
    return transport::FieldMap{&grid, InPlace{}(tables.coordinates), InPlace{}(tables.nodes)}.at(
        point);
  }

  bool has(Vec3 point, Vec3 field) const { return norm(at(point) - field) < 1e-6; }

  /// To the bit, so that it gives the same tallies.
  bool equals(LoadedMap const& other) const {
    auto const is_same = [](transport::FieldNode a, transport::FieldNode b) {
      return a.x == b.x && a.y == b.y && a.z == b.z;
    };
    return tables.coordinates == other.tables.coordinates &&
           std::ranges::equal(tables.nodes, other.tables.nodes, is_same);
  }
};

}  // namespace

TEST_CASE("Each field solver's export gives the map that plain CSV gives") {
  LoadedMap const clean(sample_map("clean-xyz.csv"));
  CHECK(clean.has({10, 3, -7}, {0, 0.25, 0.875}));
  for (char const* name :
       {"opera.table", "opera-metre.table", "opera-gauss.table", "comsol.txt", "comsol.csv",
        "comsol-grid.txt", "cst.txt", "cst-complex.txt", "maxwell.fld", "g4beamline.txt"}) {
    CAPTURE(name);
    CHECK(LoadedMap(sample_map(name)).equals(clean));
  }
  CHECK(LoadedMap(sample_map("poisson.txt")).has({0, 1, 5}, {0, -0.0075, 0.4}));
}

TEST_CASE("An export that does not state its units takes those of the input") {
  std::string const opera = sample_with("opera-metre.table", " [METRE]", "");
  CHECK_THROWS_WITH(LoadedMap(opera), mentions("'X' has no unit; set length_unit"));
  CHECK(LoadedMap(opera, {units::m, 0.1}).has({10, 0, 0}, {0, 0.025, 0.0875}));
  CHECK(LoadedMap(sample_with("opera-metre.table", "METRE", "CGS"))
            .has({0.1, 0, 0}, {0, 2.5e-5, 8.75e-5}));
  std::string const own = sample_with("maxwell.fld", "<Bx,By,Bz>", "my_field");
  CHECK_THROWS_WITH(LoadedMap(own), mentions("set field_unit"));
  CHECK(LoadedMap(own, {{}, 0.1}).has({10, 0, 0}, {0, 0.025, 0.0875}));
}

TEST_CASE("The azimuthal component is found under any of its names") {
  LoadedMap const clean(sample_map("clean-rz.csv"));
  CHECK(clean.has({3, 0, 0}, {0, 0.6, 0.2}));
  for (char const* name : {"greek-phi.csv", "greek-theta.csv", "spaced-phi.csv"}) {
    CHECK(LoadedMap(sample_map(name)).equals(clean));
  }
  for (char const* heading : {"B_ϕ (T)", "BΦ/T", "B-phi [T]", "B(phi) [T]", "$B_\\phi$ [T]",
                              "b theta_T", "mf.Bphi (T)", "B_{\\varphi} [tesla]"}) {
    CAPTURE(heading);
    CHECK(LoadedMap(sample_with("clean-rz.csv", "Bphi [T]", heading)).equals(clean));
  }
}

TEST_CASE("A column that may be a part of the field is refused, unless it is zero") {
  auto const with = [](std::string const& heading, char const* value) {
    return fmt::format("r,z,Br,{0},Bz\n0,0,0,0,1\n0,1,0,0,1\n1,0,0,{1},1\n1,1,0,0,1\n", heading,
                       value);
  };
  transport::MapUnits const given{1, 1};
  for (std::string const heading :
       {"Bt", "By", "by", "Bazimuthal", "B3", "B tor [T]", "azimuthal [mT]", "Bψ", "BzIm",
        "Ez [V/m]", "E_r", "Bphi [T] fit", "Bphi_total [T]", "B (azimuthal)", "magnetic field phi",
        "Hphi [A/m]", ""}) {
    CAPTURE(heading);
    CHECK_THROWS_WITH(LoadedMap(with(heading, "2"), given),
                      mentions("map:4: ") && mentions(heading));
    CHECK(LoadedMap(with(heading, "0"), given).has({1, 0, 0}, {0, 0, 1}));
  }
  for (char const* heading :
       {"B", "|B| [T]", "Bmod", "BMOD/HMOD [Wb]", "B_total (T)", "mf.normB (T)", "Bz_err [T]",
        "dBz/dr", "Hz [A/m]", "bin", "A (G-cm)", "index"}) {
    CAPTURE(heading);
    CHECK(LoadedMap(with(heading, "2"), given).has({1, 0, 0}, {0, 0, 1}));
  }
}

TEST_CASE("A map in x and y is the same at every z") {
  std::string const planar =
      "x [cm],y [cm],Bx [T],By [T],Bz [T]\n-1,-1,-1,-2,0\n-1,1,1,-2,0\n1,-1,-1,2,0\n1,1,1,2,";
  LoadedMap const map(planar + "0");
  for (double const z : {0.0, -3.0, 5e4}) CHECK(map.has({0.5, 0.25, z}, {0.25, 1, 0}));
  CHECK(map.has({1.001, 0, 0}, {}));
  CHECK_THROWS_WITH(LoadedMap(planar + "1"),
                    mentions("'Bz [T]' may be a part"));  // a plane of a 3D field
}

TEST_CASE("A node outside the solver's model has no field") {
  LoadedMap const map(
      sample_with("maxwell.fld", "0.000000e+00 2.500000e-01 5.000000e-01", "Nan Nan Nan"));
  CHECK(map.has({-20, -20, -20}, {}));
  CHECK(map.has({-20, -20, 20}, {0, 0.25, 0.5}));
  CHECK(LoadedMap(sample_with("comsol.csv", "0,2.5,5.0", "NaN,NaN,NaN")).equals(map));
  CHECK_THROWS_WITH(LoadedMap(sample_with("comsol.csv", "2.5", "NaN")),
                    mentions("map:10: 'mfnc.By (kG)' holds nan"));
}

TEST_CASE("G4beamline's half maps are mirrored") {
  std::string const blocks =
      "nR=2 nZ=3 dR=10 dZ=20\nextendZ flip=Br\nBz\n4 4\n2,2\n1 1\nBr\n0 0\n0 1\n0 3\n";
  LoadedMap const solenoid("cylinder Z0=0 " + blocks);
  CHECK(solenoid.has({1, 0, 3}, {2, 0, 1.5}));
  CHECK(solenoid.has({1, 0, -3}, {-2, 0, 1.5}));
  LoadedMap const pair("cylinder Z0=50 " + blocks);
  CHECK(pair.has({0, 1, -8}, {0, -2, 1.5}));
  CHECK(pair.has({0, 1, 4.99}, {}));

  // Nodes that are left out are zero, and a component that is flipped may jump.
  LoadedMap const grid(
      "grid X0=10 nX=2 nY=2 nZ=2\nextendX flip=Bx\nextendY flip=Bx,By\ndata\n10 0 0 8 16 24\n");
  CHECK(grid.has({1.5, 0.5, 0.5}, {1, 2, 3}));
  CHECK(norm(grid.at({0.5, 0.5, 0.5}) - Vec3{-1, 2, 3}) < 1e-4);
  CHECK(norm(grid.at({0.5, -0.5, 0.5}) - Vec3{1, -2, 3}) < 1e-4);
}

TEST_CASE("An export that is damaged, or is not of a static magnetic field, is refused") {
  for (auto const& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {sample_map("thousands.csv"), "map:2: '1.500' may mean 1.5 or 1500"},
           {sample_with("opera.table", "2 2 2", "3 2 2"), "promises 12 nodes, but there are 8"},
           {sample_with("opera.table", " 0\n", ""), "map:9: this Opera table's list"},
           {sample_with("opera.table", "[TESLA]", "[1e-3]"), "cannot be in '1e-3'"},
           {sample_with("comsol.csv", "Nodes,8", "Nodes,12"), "promises 12 nodes"},
           {sample_with("comsol-grid.txt", "0   0\n", ""), "has 6 values for 8 nodes"},
           {sample_with("maxwell.fld", "Max: [200mm", "Max: [600mm"), "promises 12 nodes"},
           {sample_with("maxwell.fld", "400mm]", "400mm] Unit: \"mm\""), "starts 'X' at -20 cm"},
           {sample_with("maxwell.fld", "<Bx,By,Bz>", "H_Vector"), "not the magnetic flux density"},
           {sample_with("maxwell.fld", "Vector", "Scalar"), "does not hold a real vector"},
           {"x [mm] y [mm] z [mm] HxRe [A/m] HyRe [A/m] HzRe [A/m]\n", "export the flux density"},
           {sample_with("g4beamline.txt", ",0,0,0\n", ",0,0,5\n"),
            "map:5: the map has an electric"},
           {sample_with("g4beamline.txt", "dX=400", "dX=300"), "X = 200 mm is not on the grid"},
           {sample_with("g4beamline.txt", "nX=2", "nx=2"), "'nx=2' is no argument"},
           {sample_with("g4beamline.txt", "nX=2", "nX=1e9"), "check its counts"},
           {sample_map("g4beamline.txt") + "time\n0 1\n", "changes with time"},
           {"cylinder nR=2 nZ=2\nBz\n1 1\n", "the block Bz is cut short"}}) {
    CHECK_THROWS_WITH(LoadedMap(text), mentions(cause));
  }
}

}  // namespace fluence::test
