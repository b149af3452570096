#include "radiation/mesh/gmsh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>
#include <random>

#include "core/error.hpp"
#include "core/text.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/share.hpp"
#include "radiation/mesh/topology.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

using namespace radiation;

namespace {

constexpr char const* formats[]{"2.2-text",       "2.2-binary", "2.2-order-2-incomplete",
                                "3-text",         "3-binary",   "4.0-text",
                                "4.1-text",       "4.1-binary", "4.1-order-2",
                                "4.1-partitioned"};

Mesh read_data(std::string const& name) {
  return read_gmsh(source_path("test/radiation/mesh/data/" + name + ".msh"));
}

std::string fixture(std::string const& format) {
  return read_file(source_path("test/radiation/mesh/data/shapes-" + format + ".msh"));
}

Mesh read(std::string const& bytes, double unit = 1) {
  Scratch const scratch;
  return read_gmsh(scratch.write("my m.msh", bytes), unit);
}

std::string replaced(std::string text, std::string const& from, std::string const& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string all_replaced(std::string text, std::string const& from, std::string const& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// A section that counts its lines, which end with ';' here.
std::string section(std::string const& name, std::string lines) {
  std::string const count = std::to_string(std::count(lines.begin(), lines.end(), ';'));
  std::replace(lines.begin(), lines.end(), ';', '\n');
  return "$" + name + "\n" + count + "\n" + lines + "$End" + name + "\n";
}

std::string msh2(std::string const& nodes, std::string const& elements) {
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + section("Nodes", nodes) +
         section("Elements", elements);
}

/// Element 70, the unit cube of nodes 1 to 8, and whatever is added.
std::string cube_and(std::string const& nodes, std::string const& elements) {
  return msh2("1 0 0 0;2 1 0 0;3 1 1 0;4 0 1 0;5 0 0 1;6 1 0 1;7 1 1 1;8 0 1 1;" + nodes,
              "70 5 0 1 2 3 4 5 6 7 8;" + elements);
}

/// The unit cube, and another, element 80, that has no node in common with it.
std::string two_cubes(Vec3 low, double side = 1) {
  std::string nodes;
  for (int k = 0; k < 8; ++k) {
    nodes += std::to_string(11 + k);
    for (double const x :
         {low.x + side * ((k + 1) % 4 > 1), low.y + side * (k % 4 > 1), low.z + side * (k > 3)}) {
      nodes.append(" ").append(std::to_string(x));
    }
    nodes += ";";
  }
  return cube_and(nodes, "80 5 0 11 12 13 14 15 16 17 18;");
}

template <class Number>
std::string big_endian(std::initializer_list<Number> numbers) {
  std::string all;
  for (Number const number : numbers) {
    auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (std::endian::native == std::endian::little) std::reverse(bytes.begin(), bytes.end());
    all.append(bytes.begin(), bytes.end());
  }
  return all;
}

/// Each set's name and its volume or area, as in "left 1.000000;".
template <class Measure>
std::string summarise(std::vector<NamedSet> const& sets, Measure measure) {
  std::string summary;
  for (auto const& [name, members] : sets) {
    double sum = 0;
    for (std::uint32_t const member : members) sum += measure(member);
    summary += name + " " + std::to_string(sum) + ";";
  }
  return summary;
}

std::string regions(Mesh const& mesh) {
  return summarise(mesh.regions,
                   [&](std::uint32_t zone) { return geometry_of(mesh, mesh.zones[zone]).volume; });
}

std::string boundaries(Mesh const& mesh) {
  return summarise(mesh.boundaries, [&](FaceId face) {
    auto const [a, b, c, d] = face_nodes(mesh, face);
    std::vector<Vec3> const& p = mesh.nodes;
    return 0.5 * norm(cross(p[c] - p[a], p[d == no_node ? a : d] - p[b]));
  });
}

void check_refused(std::string const& bytes, std::string const& message) {
  CHECK_THROWS_WITH(read(bytes), mentions(message));
}

bool is_refused(std::string const& bytes) {
  try {
    read(bytes);
    return false;
  } catch (InputError const&) {
    return true;
  }
}

}  // namespace

TEST_CASE("Every format that Gmsh writes gives the geometry of shapes.geo") {
  for (char const* format : formats) {
    CAPTURE(format);
    Mesh const mesh = read(fixture(format), 10);
    std::array<int, 4> shapes{};
    for (Zone const& zone : mesh.zones) ++shapes[static_cast<std::size_t>(zone.shape)];
    CHECK(shapes == std::array{24, 1, 2, 1});
    CHECK(regions(mesh) == "all of it 3000.000000;prisms 1000.000000;7 1000.000000;");
    CHECK(boundaries(mesh) == "floor 300.000000;ends 200.000000;9 100.000000;");
    CHECK(mesh.warnings.empty());
  }
}

TEST_CASE("Version 1 has no names, and those of version 2.0 have no dimension") {
  Mesh const mesh = read(fixture("1"));
  CHECK(regions(mesh) == "1 3.000000;2 1.000000;7 1.000000;");
  CHECK(boundaries(mesh) == "1 3.000000;2 2.000000;9 1.000000;");

  Mesh const named = read(replaced(cube_and("", "80 3 1 5 1 2 3 4;"), "70 5 0", "70 5 1 4") +
                          section("PhysicalNames", R"(4 "body";5 "floor";)"));
  CHECK(regions(named) == "body 1.000000;");
  CHECK(boundaries(named) == "floor 1.000000;");
}

TEST_CASE("A mesh of second order, or of version 4.0, has the very zones of its twin") {
  Mesh const twin = read_data("clean");
  Mesh const mesh = read_data(GENERATE("second-order", "version-4.0"));
  REQUIRE(mesh.zones.size() == 12);
  REQUIRE(mesh.nodes.size() == twin.nodes.size());
  for (std::size_t k = 0; k < 12; ++k) {
    CHECK(mesh.zones[k].nodes == twin.zones[k].nodes);
    CHECK(norm(mesh.nodes[k] - twin.nodes[k]) == 0);
  }
  CHECK(regions(mesh) == "body 2.000000;");
  CHECK(boundaries(mesh) == "hot 1.000000;cold 1.000000;");
  CHECK(mesh.warnings.empty());
}

TEST_CASE("A curved edge is made straight, with a warning") {
  // A tetrahedron of third order, whose nodes inside faces do not matter.
  std::string const straight = msh2(
      "1 0 0 0;2 3 0 0;3 0 3 0;4 0 0 3;5 1 0 0;6 2 0 0;7 2 1 0;8 1 2 0;9 0 2 0;10 0 1 0;11 0 0 2;"
      "12 0 0 1;13 0 1 2;14 0 2 1;15 1 0 2;16 2 0 1;17 1 1 0;18 1 0 1;19 0 1 1;20 1 1 1;",
      "9 29 1 1 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20;");
  CHECK(read(straight).warnings.empty());
  CHECK(read(replaced(straight, "5 1 0 0", "5 0.5 0 0")).warnings.empty());
  Mesh const mesh = read(replaced(straight, "16 2 0 1", "16 2 0.01 1"));
  CHECK(regions(mesh) == "1 4.500000;");
  REQUIRE(mesh.warnings.size() == 1);
  CHECK_THAT(mesh.warnings[0], mentions("1 of the 1 elements have curved edges, as element 9"));
  CHECK(take_share(StoredMesh(mesh)).first.warnings == mesh.warnings);
}

TEST_CASE("Elements of every shape may be inside out") {
  Mesh const mesh = read(fixture("4.1-text"), -1);
  CHECK(regions(mesh) == "all of it 3.000000;prisms 1.000000;7 1.000000;");
  CHECK(boundaries(mesh) == "floor 3.000000;ends 2.000000;9 1.000000;");
  CHECK(read(cube_and("9 .5 .5 2;", "80 7 0 8 7 6 5 9;")).zones.at(0).neighbours[5] == 1);
}

TEST_CASE("An element that is listed again, either way out, is one zone") {
  Mesh const mesh = read(cube_and("",
                                  "80 5 1 4 1 2 3 4 5 6 7 8;81 5 1 4 1 2 3 4 5 6 7 8;"
                                  "82 5 1 6 3 2 1 4 7 6 5 8;"));
  CHECK(mesh.zones.size() == 1);
  CHECK(regions(mesh) == "4 1.000000;6 1.000000;");
}

TEST_CASE("A collapsed element is the simpler shape that it has") {
  auto const [type, nodes, shape, volume] = GENERATE(table<int, char const*, Shape, double>({
      {5, "1 2 4 4 5 6 8 8", Shape::prism, 0.5},
      {5, "1 2 3 4 5 5 8 8", Shape::prism, 0.5},
      {5, "1 2 3 4 5 5 5 5", Shape::pyramid, 1.0 / 3},
      {5, "1 2 4 4 5 5 5 5", Shape::tetrahedron, 1.0 / 6},
      {6, "1 2 4 1 6 8", Shape::pyramid, 1.0 / 3},
      {6, "1 2 4 5 5 5", Shape::tetrahedron, 1.0 / 6},
  }));
  CAPTURE(nodes);
  Mesh const mesh = read(
      replaced(cube_and("", ""), "70 5 0 1 2 3 4 5 6 7 8", fmt::format("70 {} 0 {}", type, nodes)));
  CHECK(mesh.zones.at(0).shape == shape);
  CHECK_THAT(geometry_of(mesh, mesh.zones[0]).volume, WithinRel(volume, 1e-14));

  CHECK(boundaries(read(replaced(cube_and("", "80 3 1 9 1 2 4 1;"), "1 2 3 4 5 6 7 8",
                                 "1 2 4 4 5 6 8 8"))) == "9 0.500000;");
}

TEST_CASE("Zones that touch with nodes of their own are joined, unless a boundary parts them") {
  std::string const stack = two_cubes({0, 0, 1});
  Mesh const mesh = read(replaced(stack, "11 0.000000", "11 1e-12") +
                         section("Elements", "90 3 1 7 15 16 17 18;"));
  CHECK(mesh.nodes.size() == 12);
  CHECK(mesh.zones.at(0).neighbours[5] == 1);
  CHECK(boundaries(mesh) == "7 1.000000;");
  CHECK_THAT(mesh.warnings.at(0), mentions("4 nodes are merged"));
  check_refused(stack + section("Elements", "90 3 1 7 5 6 7 8;"), "coincide but are not merged");
}

TEST_CASE("The last section need not be closed, if its last line is whole") {
  std::string const open = replaced(cube_and("", ""), "$EndElements\n", "");
  CHECK(read(open).zones.size() == 1);
  check_refused(open.substr(0, open.size() - 1), "the file ends inside $Elements");
}

TEST_CASE("A 2D mesh is xy") { CHECK(read_data("planar").geometry == Geometry::xy); }

TEST_CASE("The example ball is a unit sphere") {
  Mesh const mesh = read_gmsh(source_path("inputs/radiation/ball.msh"));
  REQUIRE(regions(mesh).starts_with("ball "));
  REQUIRE(boundaries(mesh).starts_with("outer "));
  CHECK_THAT(std::stod(regions(mesh).substr(5)), WithinRel(4 * std::numbers::pi / 3, 0.002));
  CHECK_THAT(std::stod(boundaries(mesh).substr(6)), WithinRel(4 * std::numbers::pi, 0.002));
}

TEST_CASE("Sparse tags, spare nodes, other sections and Windows text are ordinary") {
  std::string const plain =
      "$Comments\n$Nodes\n$EndComments\n" +
      msh2("9000000000 0 0 3;5 9 9 9;40 +1 0 0;2 0 0 0;7 0 2e0 0;3 0 0 -6;",
           "9 15 0 5;8 1 0 5 2;30 4 2 -4 1 2 40 7 9000000000;6 2 1 4 2 7 5;4 4 1 5 2 7 40 3;"
           "5 2 1 6 3 2 40;1 4 1 5 2 40 7 9000000000;") +
      section("PhysicalNames", R"(3 4 "the top";2 6 "";)") + "$NodeData\n1\n$EndNodeData";
  std::string windows = "\xEF\xBB\xBF";
  for (char const c : plain) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);

  Mesh const mesh = read(windows);
  CHECK(mesh.nodes.size() == 5);
  REQUIRE(mesh.zones.size() == 2);
  CHECK_THAT(geometry_of(mesh, mesh.zones[0]).volume, WithinRel(1, 1e-14));
  CHECK(mesh.zones[0].neighbours[0] == 1);
  CHECK(regions(mesh) == "the top 1.000000;5 3.000000;");
  CHECK(boundaries(mesh) == "6 3.000000;");
}

TEST_CASE("However text is saved, it gives the mesh of shapes.geo") {
  std::pair<char const*, char const*> const habits[]{
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", " \t\n\n  "},
      {"\n", "\n# a remark\n"},
      {"\n", " // a remark\n"},
      {" 0 ", "\t0\t"},
      {"2.2 0 8", "2.000000 0 8"},
      {"$MeshFormat", "A title\n$Author\nme\n$EndAuthor\n$MeshFormat"},
      {"$Elements", "$Comments\nUp to $EndComments, so\n$Nodes\n$EndComments\n$Elements"}};
  for (char const* format : {"2.2-text", "4.1-text"}) {
    for (auto const& [from, to] : habits) {
      CAPTURE(format, to);
      Mesh const mesh = read(all_replaced(fixture(format), from, to));
      CHECK(regions(mesh) == "all of it 3.000000;prisms 1.000000;7 1.000000;");
      CHECK(boundaries(mesh) == "floor 3.000000;ends 2.000000;9 1.000000;");
    }
  }
}

TEST_CASE("Coordinates may have Fortran's exponents") {
  Mesh const mesh = read(msh2("1 0 0 0;2 1D-3 0 0;3 0 2.0d+3 0;4 0 0 0.3D1;", "1 4 0 1 2 3 4;"));
  CHECK_THAT(geometry_of(mesh, mesh.zones.at(0)).volume, WithinRel(1, 1e-14));
}

TEST_CASE("Names are UTF-8, whether they were that or Latin-1") {
  auto const read_name = [](std::string const& name) {
    return read(replaced(fixture("4.1-binary"), "prisms", name)).regions.at(1).name;
  };
  CHECK(read_name("H\xFClle \xE9") == "H\u00FClle \u00E9");
  CHECK(read_name("5 \xB5m") == "5 \u00B5m");
  CHECK(read_name("caf\xE9") == "caf\u00E9");
  CHECK(read_name("H\u00FClle \u6838") == "H\u00FClle \u6838");
  CHECK(read_name("a \"b\" #1/c") == "a \"b\" #1/c");
}

TEST_CASE("Sections may repeat, with the nodes that they share") {
  std::string const more = section("Nodes", "5 0 0 1;18446744073709551615 .5 .5 4;") +
                           section("Elements", "80 7 0 5 6 7 8 18446744073709551615;");
  Mesh const mesh = read(cube_and("", "") + more);
  CHECK(mesh.nodes.size() == 9);
  CHECK(mesh.zones.at(0).neighbours[5] == 1);
  CHECK_THAT(geometry_of(mesh, mesh.zones.at(1)).volume, WithinRel(1, 1e-14));
}

TEST_CASE("Big-endian files are read, as are sizes of four bytes") {
  auto const ints = big_endian<std::int32_t>;
  auto const reals = big_endian<double>;
  std::string const version_2 = "$MeshFormat\n2.2 1 8\n" + ints({1}) +
                                "\n$EndMeshFormat\n$Nodes\n4\n" + ints({1}) + reals({0, 0, 0}) +
                                ints({2}) + reals({1, 0, 0}) + ints({3}) + reals({0, 2, 0}) +
                                ints({4}) + reals({0, 0, 3}) + "\n$EndNodes\n$Elements\n1\n" +
                                ints({4, 1, 0, 1, 1, 2, 3, 4}) + "\n$EndElements\n";
  std::string const version_4 =
      "$MeshFormat\n4.1 1 4\n" + ints({1}) + "\n$EndMeshFormat\n$Nodes\n" +
      ints({1, 4, 1, 4, 3, 1, 0, 4, 1, 2, 3, 4}) + reals({0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3}) +
      "\n$EndNodes\n$Elements\n" + ints({1, 1, 1, 1, 3, 1, 4, 1, 1, 1, 2, 3, 4}) +
      "\n$EndElements\n";
  auto const longs = big_endian<std::int64_t>;
  std::string const version_4_0 =
      "$MeshFormat\n4 1 8\n" + ints({1}) + "\n$EndMeshFormat\n$Nodes\n" + longs({1, 4}) +
      ints({1, 3, 0}) + longs({4}) + ints({1}) + reals({0, 0, 0}) + ints({2}) + reals({1, 0, 0}) +
      ints({3}) + reals({0, 2, 0}) + ints({4}) + reals({0, 0, 3}) + "\n$EndNodes\n$Elements\n" +
      longs({1, 1}) + ints({1, 3, 4}) + longs({1}) + ints({1, 1, 2, 3, 4}) + "\n$EndElements\n";
  for (std::string const& bytes : {version_2, version_4_0, version_4}) {
    Mesh const mesh = read(bytes);
    CHECK_THAT(geometry_of(mesh, mesh.zones.at(0)).volume, WithinRel(1, 1e-14));
    CHECK(mesh.regions.empty());
  }
}

TEST_CASE("Unsound zones are refused by number and line") {
  std::string const cube = cube_and("", "");
  check_refused(cube_and("9 .5 .5 .5;", "80 7 0 5 6 7 8 9;"),
                "m.msh:19: element 80 is inverted: it is folded back over element 70");
  check_refused(replaced(cube, "7 1 1 1", "7 0.1 0.1 0.1"), "inverted: its corner at node 7");
  check_refused(replaced(cube, "5 6 7 8", "5 6 7 7"),
                "element 70 is degenerate: it has node 7 twice");
  check_refused(msh2("1 .1 .2 .7;2 .3 .3 .4;3 .6 .1 .3;4 .2 .7 .1;", "3 4 0 1 2 3 4;"),
                "element 3 is degenerate");
  check_refused(replaced(cube, "7 1 1 1", "7 1e200 1e200 1e200"), "element 70 is too large");
  CHECK_THROWS_WITH(read(cube, 1e31), mentions("element 70 is too large: its node 2 is over"));
  CHECK_THROWS_WITH(read(cube, 1e-31), mentions("element 70 is degenerate: it is under 1e-30 cm"));
  CHECK_NOTHROW(read(cube, 1e29));
  CHECK_NOTHROW(read(cube, 1e-29));
}

TEST_CASE("Non-conforming zones are refused by number") {
  std::string const pair = "elements 70 and 80 are non-conforming: ";
  std::string const touch = pair + "they overlap, or touch";
  check_refused(cube_and("9 .5 .5 .5;", "80 7 0 1 2 3 4 9;"),
                pair + "they overlap, on the same side");
  check_refused(cube_and("9 .5 .5 2;10 .5 .5 3;", "80 7 0 5 6 7 8 9;90 7 0 5 6 7 8 10;"),
                pair + "they share a face with a third, element 90");
  check_refused(two_cubes({0, 0, 1}, 0.5), "coincide but are not merged");
  check_refused(two_cubes({0.9, 0.9, 1}), touch);
  check_refused(two_cubes({0.4, 0.4, 0.4}, 0.1), touch);
  check_refused(cube_and("9 .5 0 1;10 0 0 2;", "80 4 0 5 9 8 10;"), touch);

  // The face is warped so that the triangles stand clear of it.
  check_refused(
      replaced(cube_and("9 .5 .5 2;", "80 4 0 5 6 7 9;90 4 0 5 7 8 9;"), "7 1 1 1", "7 1 1 1.2"),
      "non-conforming: a quadrilateral face meets a triangle");
}

TEST_CASE("Bodies may nearly touch, or touch along a line or at a point") {
  CHECK_NOTHROW(read(two_cubes({0, 0, 1.00001})));
  CHECK_NOTHROW(read(two_cubes({1, 1, 0.3})));
  CHECK_NOTHROW(read(two_cubes({1, 1, 1})));
  CHECK_NOTHROW(read(cube_and("9 0 0 2;10 0 1 2;11 1 0 2;12 .5 .5 1;", "80 4 0 9 10 11 12;")));
  CHECK_NOTHROW(read(cube_and("9 1 0 1.1;10 0 1 1.1;", "80 4 0 5 9 7 10;")));
}

TEST_CASE("A file that is unsupported or damaged is refused with its cause") {
  std::string const cube = cube_and("", "");
  check_refused("", "m.msh: the file does not begin with $MeshFormat");
  check_refused(replaced(cube, "2.2", "5.0"), "m.msh:2: MSH version 5 is not supported");
  check_refused(replaced(cube, "70 5", "70 35"), "element 70 has type 35, which is no shape");
  check_refused(msh2("1 0 0 0;", "1 15 0 1;"), "no 3D elements");
  check_refused(replaced(cube, "7 8\n", "7 9\n"), "m.msh:17: element 70 uses node 9, which is not");
  check_refused(replaced(cube, "8 0 1 1", "7 0 1 1"), "node 7 is defined twice");
  check_refused(replaced(cube, "8 0 1 1", "8 0 nan 1"), "m.msh:13: expected a finite number");
  check_refused(replaced(cube, "8 0 1 1", "8 0 1,5 1"), "found '1,5'");
  check_refused(replaced(cube, "\n8\n", "\n7\n"), "m.msh:13: expected $EndNodes");
  check_refused(replaced(cube, "\n8\n", "\n99999999999\n"), "the file cannot hold");
  check_refused(replaced(cube, "\n8\n", "\n-1\n"), "the file cannot hold");
  check_refused(cube.substr(0, cube.size() - 4), "the file ends inside $Elements");
  check_refused(cube + "$Notes\nmine\n", "m.msh:19: the file ends inside $Notes; close it with");
  check_refused("$Nodes\n0\n$EndNodes\n", "does not begin with $MeshFormat");
  check_refused(replaced(fixture("1"), "$ELM\n", "$ELM\n1\n1 4 1 1 3 1 2 3\n"),
                "not have the 4 nodes");
  check_refused(replaced(cube, "8 0 1 1", "8 0 +-1 1"), "found '+-1'");
  check_refused(replaced(cube, "8 0 1 1", "8 0 1D999 1"), "found '1D999'");
  check_refused(all_replaced(fixture("4.1-binary"), "\n", "\r\n"), "given Windows line ends");
  check_refused(
      "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 1 1 1\n3 1 2 1\n1\n0 0 0\n$EndNodes",
      "m.msh:6: a block of nodes has dimension 3 and the parametric flag 2");
}

TEST_CASE("One partition of several is not taken for the mesh") {
  check_refused(fixture("4.1-split_1"), "m.msh: the file holds only partition 1 of a mesh");
  std::string const cube = cube_and("", "");
  check_refused(replaced(cube, "70 5 0", "70 5 4 1 1 1 2"), "only partition 2");
  check_refused(replaced(cube, "70 5 0", "70 5 5 1 1 2 1 -2"), "only partition 1");
  CHECK_NOTHROW(read(replaced(cube, "70 5 0", "70 5 4 1 1 1 1")));
  CHECK_NOTHROW(read(replaced(cube_and("9 .5 .5 2;", "80 7 4 1 1 1 2 5 6 7 8 9;"), "70 5 0",
                              "70 5 5 1 1 2 1 -2")));
}

TEST_CASE("A short file that would make vast regions is refused") {
  constexpr int count = 4000;
  std::string groups;
  std::string elements;
  for (int k = 1; k <= count; ++k) {
    groups += fmt::format("{} ", k);
    elements += fmt::format("{} 1 2 3 4\n", k);
  }
  check_refused(
      fmt::format("$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"
                  "$Entities\n0 0 0 1\n1 0 0 0 1 1 1 {0} {1} 0\n$EndEntities\n"
                  "$Nodes\n1 4 1 4\n3 1 0 4\n1 2 3 4\n0 0 0 1 0 0 0 1 0 0 0 1\n$EndNodes\n"
                  "$Elements\n1 {0} 1 {0}\n3 1 4 {0}\n{2}$EndElements\n",
                  count, groups, elements),
      "each element is in 4000 physical groups on average");
}

TEST_CASE("Hundreds of wedges may meet at an axis, but not tens of thousands") {
  auto const wheel = [](int wedges) {
    std::string nodes = "1 0 0 0;2 0 0 1;";
    std::string elements;
    for (int k = 0; k < wedges; ++k) {
      double const angle = 2 * std::numbers::pi * k / wedges;
      nodes += fmt::format("{} {} {} 0;", k + 3, std::cos(angle), std::sin(angle));
      elements += fmt::format("{} 4 0 1 {} {} 2;", k + 1, k + 3, (k + 1) % wedges + 3);
    }
    return msh2(nodes, elements);
  };
  CHECK(read(wheel(360)).zones.size() == 360);
  check_refused(wheel(30'000), "lie among thousands of exterior faces");
}

TEST_CASE("A truncated file is refused, and a corrupt one is refused or sound") {
  std::mt19937 random(1);
  for (char const* format : formats) {
    std::string const whole = fixture(format);
    for (int trial = 0; trial < 20; ++trial) {
      CAPTURE(format, trial);
      CHECK(is_refused(whole.substr(0, random() % whole.find("$EndElements"))));

      std::string corrupt = whole;
      std::size_t const position = random() % whole.size();
      corrupt[position] = static_cast<char>(random());
      if (is_refused(corrupt)) continue;
      Mesh const mesh = read(corrupt);
      CHECK(std::ranges::all_of(
          mesh.zones, [&](Zone const& zone) { return geometry_of(mesh, zone).volume > 0; }));
    }
  }
}

}  // namespace fluence::test
