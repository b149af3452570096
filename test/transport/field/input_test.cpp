#include <fmt/format.h>

#include "io/result_file.hpp"
#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "support/files.hpp"
#include "transport/field/field.hpp"
#include "transport/geometry/geometry.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// Along x: a solenoid at -10, a dipole at 0 and a bare cell at 10. Each magnet holds a cell too,
/// and each cell a wire at its centre.
Detector make_beamline() {
  Detector detector;
  auto const add = [&](char const* name, double half_size, std::vector<std::uint32_t> const& held) {
    std::vector<Daughter> daughters(held.size());
    for (std::size_t i = 0; i < held.size(); ++i) {
      daughters[i].volume = held[i];
      daughters[i].transform.origin.x = 10 * (i - (held.size() - 1) / 2.0);
    }
    add_volume(detector, "G4_Galactic", make_box({half_size, half_size, half_size}), daughters);
    detector.volumes.back().name = name;
  };
  add("wire", 0.1, {});
  add("cell", 1, {0});
  add("solenoid", 2, {1});
  add("dipole", 2, {1});
  add("world", 20, {2, 3, 1});
  return detector;
}

struct FieldInput {
  Scratch scratch;
  Detector detector = make_beamline();

  Field read(std::string const& toml) const {
    return read_fields(io::Section::load(scratch.write("in.toml", toml), {}), detector);
  }

  Field read_csv(std::string const& csv, std::string const& keys = "") const {
    scratch.write("map.csv", csv);
    return read("[field]\nmap = 'map.csv'\n" + keys);
  }

  /// The field that a track feels.
  Vec3 at(Field const& field, Vec3 point) const {
    Geometry const geometry(detector);
    Navigator const navigator = geometry.view();
    return field.view()
        .propagator<FieldKind::map>(navigator, navigator.locate(point), 1, {point, {1, 0, 0}})
        .helix()
        .rotation();
  }
};

bool is_near(Vec3 a, Vec3 b) { return norm(a - b) < 1e-6; }

constexpr char const* rz_header = "r [cm],z [cm],Br [T],Bz [T]\n";

}  // namespace

TEST_CASE("A Cartesian map is multilinear, in any order of rows and columns, and zero outside") {
  auto const formula = [](Vec3 p) { return Vec3{p.x * p.y * p.z, 1 + p.y, p.x - 2 * p.z}; };
  std::string csv = "# a comment\nB_z (kG); y/mm; note; x_m; Z [cm]; bx_T; By [ mT ]\r\n";
  for (int i = 0; i < 36; ++i) {
    int const node = i * 7 % 36;
    auto const [z, y] = std::div(node / 3, 4);
    Vec3 const p{node % 3 - 1.0, square(y), z * 0.5};  // y is uneven
    Vec3 const b = formula(p);
    csv += fmt::format("{};{};{};{};{};{};{}\r\n", 10 * b.z, 10 * p.y, i % 2 == 0 ? "0" : "odd",
                       p.x / 100, p.z, b.x, 1000 * b.y);
  }
  FieldInput const input;
  Field const field = input.read_csv(csv, "scale = -2\norigin = '0 0 10 mm'");
  CHECK(field.files == std::vector{input.scratch.path() / "map.csv"});
  for (Vec3 const p : {Vec3{0.3, 2.5, 0.7}, Vec3{-1, 0, 0}, Vec3{1, 9, 1}, Vec3{-0.5, 0.5, 0.1}}) {
    CHECK(is_near(input.at(field, p + Vec3{0, 0, 1}), -2 * formula(p)));
  }
  for (Vec3 const p : {Vec3{1.001, 1, 1.5}, Vec3{0, -0.001, 1.5}, Vec3{0, 1, 0.999}}) {
    CHECK(norm(input.at(field, p)) == 0);
  }
}

TEST_CASE("An R-Z map turns about its axis, and is regular on it") {
  FieldInput const input;
  Field const field = input.read_csv(
      "r,z,Br,B_phi,Bz\n0,0,7,7,10\n0,20,7,7,30\n50,0,5,10,10\n50,20.000000000000004,5,10,30",
      "length_unit = 'mm'\nfield_unit = 'kG'");
  CHECK(is_near(input.at(field, {0, 0, 1}), {0, 0, 2}));
  CHECK(is_near(input.at(field, {1e-12, 0, 1}), {0, 0, 2}));
  CHECK(is_near(input.at(field, {0, 2, 0.5}), {-0.4, 0.2, 1.5}));
  CHECK(norm(input.at(field, {4, 4, 1})) == 0);
}

TEST_CASE("A map may have a title, columns aligned by blanks, and units in Latin-1") {
  FieldInput const input;
  Field const field = input.read_csv(
      "Solenoid in r and z\r\n2 2\r\n r [\xB5m]  z (m)  B_r [T]  B_z [Gauss]\r\n"
      "   0  0  0  1D4\r\n   0  1  0  3D4\r\n 1D4  0  0  1D4\r\n 1D4  1  0  3D4\r\n");
  CHECK(is_near(input.at(field, {0.9, 0, 10}), {0, 0, 1.2}));
  CHECK(norm(input.at(field, {1.1, 0, 10})) == 0);
}

TEST_CASE("An HDF5 map is arrays over its axes, or columns") {
  FieldInput const input;
  auto const read = [&](std::vector<double> const& r, std::vector<double> const& z,
                        std::vector<double> const& bz, std::size_t width, char const* unit = "G") {
    io::ResultFile file(input.scratch.path() / "map.dat");
    file.write("r", r, "m");
    file.write("z", z, "cm");
    for (char const* name : {"Br", "Bz"}) {
      width == 0 ? file.write(name, bz, unit) : file.write_rows(name, bz, width, unit);
    }
    file.commit();
    return input.read("field.map = 'map.dat'");
  };
  CHECK(is_near(input.at(read({0, 1}, {2, 1, 0}, {1e4, 2e4, 4e4, 0, 0, 0}, 3), {0, 0, 0.5}),
                {0, 0, 3}));
  CHECK(is_near(input.at(read({0, 1, 1, 0}, {0, 0, 1, 1}, {4e4, 0, 0, 2e4}, 0), {0, 0, 0.5}),
                {0, 0, 3}));
  CHECK_THROWS_WITH(read({0, 1}, {2, 1, 0}, {1, 2, 4, 0, 0, 0}, 2),
                    mentions("map.dat: 'Br' has the shape (3, 2)"));
  CHECK_THROWS_WITH(read({0, 1}, {0, 1}, {1, 2, infinity, 0}, 2),
                    mentions("'Br' holds inf at flat index 2"));
  CHECK_THROWS_WITH(read({0, 1}, {0, 1, 1}, {1, 2, 3, 4, 5, 6}, 3), mentions("is repeated"));
  CHECK_THROWS_WITH(read({0, 1}, {0, 1}, {1, 2, 3, 4}, 2, "cm"), mentions("cannot be in 'cm'"));
  {
    io::ResultFile file(input.scratch.path() / "map.dat");
    for (char const* name : {"r", "z"}) file.write(name, std::vector<double>{0, 1}, "m");
    for (char const* name : {"Br", "Bz", "toroidal"})
      file.write_rows(name, std::vector<double>{1, 2, 3, 4}, 2, "T");
    file.commit();
  }
  CHECK_THROWS_WITH(input.read("field.map = 'map.dat'"), mentions("'toroidal' may be a part"));
  input.scratch.write("text.h5", "r,z");
  CHECK_THROWS_WITH(input.read("field.map = 'text.h5'"), mentions("cannot open this as an HDF5"));
}

TEST_CASE("A faulty map is refused with its file and line") {
  FieldInput const input;
  std::string const three = std::string(rz_header) + "0,0,0,1\n0,1,0,1\n1,0,0,1\n";
  for (auto const& [csv, message] : std::vector<std::pair<std::string, std::string>>{
           {three, "map.csv:4: there is a node at (r, z) = (1, 0) cm, but none at (r, z) = (1, 1)"},
           {three + "1,1.1,0,1\n2,0,0,1\n2,1,0,1\n",
            "map.csv:5: there is a node at (r, z) = (1, 1.1)"},
           {three + "\n0,1,0,1\n",
            "map.csv:6: the node at (r, z) = (0, 1) cm is repeated from line 3"},
           {three + "1,1,nan,1\n", "map.csv:5: 'nan' is not a finite number"},
           {three + "1,1,0\n", "map.csv:5: this row has 3 cells"},
           {three + "1,1,0,1e300\n", "map.csv:5: the field at (r, z) = (1, 1) cm is over"},
           {three + "-1,1,0,1\n", "map.csv:5: 'r [cm]' cannot be -1 cm"},
           {three + "1,1e300,0,1\n", "map.csv:5: 'z [cm]' cannot be"},
           {rz_header, "'r [cm]' takes fewer than two values"},
           {"", "map.csv: the file is empty"},
           {"r,z,Br,Bz\n", "map.csv:1: 'r' has no unit"},
           {"r_cm,z_cm,Br/MT,Bz_T\n", "'Br/MT' cannot be in 'MT'"},
           {"x,y,z,Bx,By\n", "map.csv:1: the map has no 'bz'"},
           {"r,z,z,Br,Bz\n", "more than one 'z'"},
           {"r,z,Br,Bphi,Btheta,Bz\n", "more than one 'bphi'"}}) {
    CHECK_THROWS_WITH(input.read_csv(csv), mentions(message));
  }
  for (auto const& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"length_unit = 'mm'", "'r [cm]' is in cm, but has been given another unit"},
           {"field_unit = '2 T'", "in.toml:3: field.field_unit = \"2 T\" has an unknown unit"},
           {"uniform = '0 0 1 T'", "is given beside a map"},
           {"scale = nan", "is not a finite number"},
           {"tolerance = 0", "is out of range"},
           {"origin = '1e90 0 0 m'", "is too far away"}}) {
    CHECK_THROWS_WITH(input.read_csv(three + "1,1,0,1\n", keys), mentions(message));
  }
}

TEST_CASE("A field acts in its volumes and all they hold, but not in copies placed elsewhere") {
  FieldInput const input;
  input.scratch.write("map.csv", std::string(rz_header) + "0,-9,0,3\n0,9,0,3\n30,-9,0,3\n30,9,0,3");
  std::string const solenoid = "[[field]]\nmap = 'map.csv'\nvolumes = ['sol*']\n";
  std::string const dipole = "[[field]]\nuniform = '0 2 0 T'\nvolumes = 'dipole'\n";
  Field const field = input.read(solenoid + dipole);
  for (double const y : {0.0, 0.5, 1.5}) {  // in a wire, in a cell, and around it
    CHECK(is_near(input.at(field, {-10, y, 0}), {0, 0, 3}));
    CHECK(is_near(input.at(field, {0, y, 0}), {0, 2, 0}));
    CHECK(norm(input.at(field, {10, y, 0})) == 0);
  }
  CHECK(input.read(dipole).kind() == FieldKind::uniform);
  CHECK(input.read("").kind() == FieldKind::none);

  Field const shielded = input.read(
      dipole + "[[field]]\nuniform = '1 0 0 T'\n[[field]]\nuniform = '0 0 0 T'\nvolumes = 'wire'");
  CHECK(norm(input.at(shielded, {0, 0, 0})) == 0);
  CHECK(is_near(input.at(shielded, {0, 0.5, 0}), {0, 2, 0}));
  CHECK(is_near(input.at(shielded, {10, 0.5, 0}), {1, 0, 0}));

  CHECK_THROWS_WITH(input.read(dipole + dipole), mentions("gives volume 'dipole' a second field"));
  CHECK_THROWS_WITH(input.read("field.volumes = 'dipole'"), mentions("has no field"));
  CHECK_THROWS_WITH(input.read(dipole + "scale = 2"), mentions("applies only to a map"));
}

}  // namespace fluence::test
