#include <algorithm>
#include <numbers>
#include <random>
#include <set>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/contact.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/distribute.hpp"
#include "radiation/mesh/generate.hpp"
#include "radiation/mesh/gmsh.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

using namespace radiation;

namespace {

Mesh one_zone(Shape shape, std::vector<Vec3> const& nodes) {
  Mesh mesh{nodes, {{shape, {0, 1, 2, 3, 4, 5, 6, 7}}}, {}, {}, {}, {}};
  connect(mesh);
  return mesh;
}

Mesh all_shapes() { return read_gmsh(source_path("test/radiation/mesh/data/shapes-4.1-text.msh")); }

void shake(Mesh& mesh, double amplitude) {
  std::mt19937 random(1);
  auto const step = [&] { return amplitude * (random() / 2147483648.0 - 1); };
  for (Vec3& node : mesh.nodes) node = node + Vec3{step(), step(), step()};
}

/// A rotation that leaves no axis along another.
Vec3 turned(Vec3 p) {
  return (1.0 / 3) * Vec3{dot({2, 2, -1}, p), dot({-1, 2, 2}, p), dot({2, -1, 2}, p)};
}

bool cancel(Vec3 a, Vec3 b) { return a.x == -b.x && a.y == -b.y && a.z == -b.z; }

/// Counts the sides of the corner at `node` that have an exact negative of `area`.
int opposites(Mesh const& mesh, std::uint32_t index, std::uint32_t node,
              Vec3 CornerGeometry::Side::*kind, Vec3 area) {
  Zone const& zone = mesh.zones[index];
  auto const k = std::find(zone.nodes.begin(), zone.nodes.end(), node) - zone.nodes.begin();
  CornerGeometry const corner = geometry_of(mesh, zone).corners.at(k);
  return std::count_if(corner.sides.begin(), corner.sides.begin() + corner.degree,
                       [&](auto const& side) { return cancel(side.*kind, area); });
}

std::vector<int> partition(Mesh const& mesh, int parts, PartitionCosts const& costs = {}) {
  StoredMesh const whole(mesh);
  std::vector<ZoneSite> sites;
  for (ZoneRecord const& zone : block_of(whole, {})) sites.push_back(site_of(zone));
  return radiation::partition(sites, parts, costs).owners;
}

/// The corners in each part.
std::vector<int> loads(Mesh const& mesh, std::vector<int> const& owners, int parts) {
  std::vector<int> corners(parts);
  for (std::size_t k = 0; k < mesh.zones.size(); ++k) {
    corners.at(owners.at(k)) += corner_count(mesh.zones[k].shape);
  }
  return corners;
}

}  // namespace

TEST_CASE("Each shape has the volume and centroid of solid geometry") {
  auto const check = [](Mesh const& mesh, double volume, Vec3 centre) {
    ZoneGeometry const geometry = geometry_of(mesh, mesh.zones[0]);
    CHECK_THAT(geometry.volume, WithinRel(volume, 1e-14));
    CHECK(norm(geometry.centre - centre) < 1e-14);
  };
  check(one_zone(Shape::tetrahedron, {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}), 1,
        {0.25, 0.5, 0.75});
  check(one_zone(Shape::pyramid, {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {5, 1, 3}}), 4,
        {2, 1, 0.75});
  check(one_zone(Shape::prism, {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {0, 0, 2}, {3, 0, 2}, {0, 3, 2}}),
        9, {1, 1, 1});
  // A frustum, whose centroid is well below the mean of its nodes.
  check(one_zone(Shape::hexahedron, {{-2, -2, 0},
                                     {2, -2, 0},
                                     {2, 2, 0},
                                     {-2, 2, 0},  //
                                     {-1, -1, 3},
                                     {1, -1, 3},
                                     {1, 1, 3},
                                     {-1, 1, 3}}),
        28, {0, 0, 33.0 / 28});
}

TEST_CASE("The corners of a brick are its octants") {
  Mesh const mesh = make_box({1, 1, 1}, {0.1, 0.7, 0.3});
  ZoneGeometry const geometry = geometry_of(mesh, mesh.zones[0]);
  for (int k = 0; k < 8; ++k) {
    CHECK_THAT(geometry.corners[k].volume, WithinRel(0.021 / 8, 1e-14));
    for (int s = 0; s < 3; ++s) {
      auto const& [outer, inner, face, mate] = geometry.corners[k].sides[s];
      double const sign = face % 2 == 0 ? -1 : 1;
      double const area = std::array{0.21, 0.03, 0.07}[face / 2] / 4;
      for (int axis = 0; axis < 3; ++axis) {
        double const expected = axis == face / 2 ? sign * area : 0;
        CHECK_THAT((std::array{outer.x, outer.y, outer.z}[axis]), WithinRel(expected, 1e-14));
        CHECK_THAT((std::array{inner.x, inner.y, inner.z}[axis]), WithinRel(-expected, 1e-14));
      }
    }
  }
}

TEST_CASE("Warped corners close and cancel exactly, even far from the origin") {
  Mesh mesh = GENERATE(all_shapes(), make_sphere(32, 2));
  shake(mesh, 0.05);
  for (Vec3& node : mesh.nodes) node = turned(node) + Vec3{1e9, 0, -3e7};

  for (std::uint32_t index = 0; index < mesh.zones.size(); ++index) {
    Zone const& zone = mesh.zones[index];
    ZoneGeometry const geometry = geometry_of(mesh, zone);
    for (int k = 0; k < corner_count(zone.shape); ++k) {
      CornerGeometry const& corner = geometry.corners[k];
      CHECK(corner.degree == (zone.shape == Shape::pyramid && k == 4 ? 4 : 3));
      Vec3 sum;
      for (int s = 0; s < corner.degree; ++s) {
        using Side = CornerGeometry::Side;
        Side const& side = corner.sides[s];
        sum = sum + side.outer + side.inner;
        CHECK(opposites(mesh, index, zone.nodes[side.mate], &Side::inner, side.inner) == 1);
        if (std::uint32_t const beyond = zone.neighbours[side.face]; beyond != no_zone) {
          CHECK(opposites(mesh, beyond, zone.nodes[k], &Side::outer, side.outer) == 1);
        }
        for (int const opposite : {s, corner.degree == 4 ? (s + 1) % 4 : s}) {
          FaceNodes const face = face_nodes(mesh, face_id(index, corner.sides[opposite].face));
          CHECK(std::count(face.begin(), face.end(), zone.nodes[side.mate]) == 0);
        }
      }
      CHECK(norm(sum) < 1e-15);
    }
  }
}

TEST_CASE("A box is graded, ordered and named") {
  Mesh const mesh = make_box({3, 2, 1}, {7, 0.3, 0.1}, {4, 0.5, 9});
  REQUIRE(mesh.zones.size() == 6);
  CHECK(cancel(mesh.nodes.back(), -Vec3{7, 0.3, 0.1}));
  CHECK(norm(geometry_of(mesh, mesh.zones[1]).centre - Vec3{2, 0.1, 0.05}) < 1e-15);
  CHECK(norm(geometry_of(mesh, mesh.zones[5]).centre - Vec3{5, 0.25, 0.05}) < 1e-15);
  CHECK(mesh.zones[1].neighbours == std::array{0U, 2U, no_zone, 4U, no_zone, no_zone});
  REQUIRE(mesh.boundaries.size() == 6);
  CHECK(mesh.boundaries[1].name == "x+");
  CHECK(mesh.boundaries[1].members == std::vector{2U * 6 + 1, 5U * 6 + 1});

  CHECK_THROWS_WITH(make_box({0, 1, 1}, {1, 1, 1}), mentions("no zones"));
  CHECK_THROWS_WITH(make_box({65536, 65536, 1}, {1, 1, 1}), mentions("more than"));
  CHECK_THROWS_WITH(make_box({2, 1, 1}, {1, 1, 1}, {1e-20, 1, 1}), mentions("no width"));
}

TEST_CASE("A sphere has about the zones asked for") {
  CHECK(make_sphere(1, 1).zones.size() == 7);
  CHECK_THAT(make_sphere(400, 1).zones.size(), WithinRel(400, 0.1));
  CHECK_THAT(make_sphere(100'000, 1).zones.size(), WithinRel(100'000, 0.01));
}

TEST_CASE("A sphere is round, symmetric and even, and planar below its skin") {
  double const radius = 2;
  Mesh const mesh = make_sphere(GENERATE(3000, 30'000), radius);

  REQUIRE(mesh.boundaries.at(0).name == "outer");
  double off_surface = 0;
  for (FaceId const face : mesh.boundaries[0].members) {
    for (std::uint32_t const node : face_nodes(mesh, face)) {
      off_surface = max(off_surface, std::fabs(norm(mesh.nodes[node]) - radius));
    }
  }
  CHECK(off_surface < 2e-15);

  // A reflection, an exchange and a cycle of the axes generate the symmetries of a cube.
  std::set<std::array<double, 3>> nodes;
  for (auto const [x, y, z] : mesh.nodes) nodes.insert({x, y, z});
  CHECK(std::ranges::all_of(mesh.nodes, [&](Vec3 p) {
    return nodes.contains({-p.x, p.y, p.z}) && nodes.contains({p.y, p.x, p.z}) &&
           nodes.contains({p.y, p.z, p.x});
  }));

  double volume = 0;
  double smallest = 1;
  double largest = 0;
  double warp = 0;
  for (std::uint32_t zone = 0; zone < mesh.zones.size(); ++zone) {
    ZoneGeometry const geometry = geometry_of(mesh, mesh.zones[zone]);
    volume += geometry.volume;
    for (CornerGeometry const& corner : geometry.corners) {
      smallest = min(smallest, corner.volume);
      largest = max(largest, corner.volume);
    }
    for (int face = 0; face < 6 && norm(geometry.centre) < 0.88 * radius; ++face) {
      auto const [a, b, c, d] = face_nodes(mesh, face_id(zone, face));
      Vec3 const normal = cross(mesh.nodes[b] - mesh.nodes[a], mesh.nodes[d] - mesh.nodes[a]);
      warp = max(warp, std::fabs(dot(unit(normal), mesh.nodes[c] - mesh.nodes[a])));
    }
  }
  CHECK_THAT(volume, WithinRel(4 * std::numbers::pi / 3 * 8, 0.015));
  CHECK(largest < 6 * smallest);
  CHECK(warp < 1e-14);
}

TEST_CASE("No face of a curved, thin, concave or distorted mesh is taken for covered") {
  // A thin sheet, rolled up for two turns with a narrow gap between them.
  Mesh scroll = make_box({40, 3, 1}, {4 * std::numbers::pi, 1, 1e-3});
  for (Vec3& p : scroll.nodes) {
    double const radius = 1 + p.z + 1.1e-3 * p.x / (2 * std::numbers::pi);
    p = turned({radius * std::cos(p.x), radius * std::sin(p.x), p.y}) + Vec3{1e4, 0, 0};
  }
  CHECK(!find_covered_face(scroll));

  Mesh sponge = make_box({6, 6, 6}, {6, 6, 6});
  shake(sponge, 0.35);
  std::erase_if(sponge.zones, [](Zone const& zone) { return zone.nodes[0] % 3 == 0; });
  connect(sponge);
  CHECK(!find_covered_face(sponge));
}

TEST_CASE("Parts are even, compact and repeatable") {
  Mesh const mesh = make_box({12, 12, 12}, {1, 1, 1});
  int const parts = GENERATE(1, 3, 4);
  std::vector const owners = partition(mesh, parts);
  CHECK(owners == partition(mesh, parts));
  for (int const load : loads(mesh, owners, parts)) {
    CHECK_THAT(load, WithinRel(8.0 * 1728 / parts, 0.02));
  }
  int cut = 0;
  for (std::uint32_t zone = 0; zone < mesh.zones.size(); ++zone) {
    for (std::uint32_t const beyond : mesh.zones[zone].neighbours) {
      if (beyond < zone && owners[beyond] != owners[zone]) ++cut;
    }
  }
  CHECK(cut < 1.3 * 2 * 144);  // two planes would do
}

TEST_CASE("Parts are even for a prime number of ranks, on a graded mesh") {
  Mesh const mesh = make_box({20, 20, 20}, {1, 5, 1}, {1, 1, 100});
  for (int const load : loads(mesh, partition(mesh, 13), 13)) {
    CHECK_THAT(load, WithinRel(8 * 8000 / 13.0, 0.005));
  }
}

TEST_CASE("The grid of ranks has the least surface, unless waiting costs more") {
  MeshExtent const cube{{160, 160, 160}, 8.0 * 160 * 160 * 160};
  CHECK(choose_grid(cube, 64, {}) == ProcessGrid{4, 4, 4});
  CHECK(choose_grid({{100, 400, 1}, 8e4}, 64, {}) == ProcessGrid{4, 16, 1});
  // With no more than two ranks along an axis, none waits for flux to come along it.
  ProcessGrid const grid =
      choose_grid(cube, 64, {.corner = 1e-8, .hyperplane = 1e-5, .face_copy = 0});
  CHECK(std::ranges::count(grid, 2) + std::ranges::count(grid, 1) == 2);
}

TEST_CASE("Where messages are slow, cuts follow the layers of zones") {
  Mesh const mesh = make_box({41, 3, 3}, {1, 1, 1});
  auto const halves = [&](PartitionCosts const& costs) {
    return std::ranges::min(loads(mesh, partition(mesh, 2, costs), 2));
  };
  CHECK(halves({}) == 8 * 184);
  CHECK(halves({.corner = 1e-8, .message = 1e-4}) == 8 * 180);
}

TEST_CASE("Parts are weighed by corners") {
  Mesh mesh = make_box({30, 1, 1}, {1, 1, 1});
  for (std::size_t zone = 0; zone < 20; ++zone) {
    auto const cube = mesh.zones[zone].nodes;
    mesh.zones[zone] = {Shape::tetrahedron, {cube[0], cube[2], cube[7], cube[5]}};
  }
  CHECK(loads(mesh, partition(mesh, 2), 2) == std::vector{80, 80});
}

TEST_CASE("Tiny and disconnected meshes leave no part empty that could be filled") {
  Mesh islands = make_box({25, 1, 1}, {1, 1, 1});
  std::erase_if(islands.zones, [](Zone const& zone) { return zone.nodes[0] % 2 == 1; });
  connect(islands);
  for (Mesh const& mesh :
       {make_box({1, 1, 1}, {1, 1, 1}), make_sphere(7, 1), islands, all_shapes()}) {
    int const zones = static_cast<int>(mesh.zones.size());
    for (int parts = 1; parts <= zones + 2; ++parts) {
      std::vector const corners = loads(mesh, partition(mesh, parts), parts);
      CAPTURE(zones, parts);
      CHECK(std::ranges::count(corners, 0) == max(parts - zones, 0));
      CHECK(std::ranges::max(corners) - std::ranges::min(corners) <= 8);
    }
  }
}

}  // namespace fluence::test
