#include "transport/solid/faceted.hpp"

#include <array>
#include <set>

#include "properties.hpp"

namespace fluence::test {
namespace {

int whole_between(Rng& rng, int low, int high) {
  return static_cast<int>(between(rng, low, high + 1));
}

bool polygon_contains(Polygon const& corners, double x, double y) {
  bool inside = false;
  Outline::Point a = corners.back();
  for (Outline::Point const b : corners) {
    if ((a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
    a = b;
  }
  return inside;
}

/// A jagged polygon within 0.5 of a centre, wound either way, with corners that add nothing.
Polygon random_polygon(Rng& rng, Outline::Point centre) {
  int const count = whole_between(rng, 3, 14);
  double const turn = rng.uniform() < 0.5 ? 2 * pi : -2 * pi;
  Polygon corners;
  for (int i = 0; i < count; ++i) {
    double const angle = turn * (i + 0.4 * rng.uniform()) / count;
    double const radius = either(rng, 0.5, 0.1, 0.5);
    Outline::Point const corner{centre.x + radius * std::cos(angle),
                                centre.y + radius * std::sin(angle)};
    if (i % 4 == 1) {
      corners.push_back({(corners.back().x + corner.x) / 2, (corners.back().y + corner.y) / 2});
    }
    corners.insert(corners.end(), i % 5 == 2 ? 2 : 1, corner);
  }
  return corners;
}

/// With steps, pinches, stretches of no thickness, and either order.
std::vector<ZPlane> random_planes(Rng& rng) {
  double const sense = rng.uniform() < 0.5 ? 1 : -1;
  int const count = whole_between(rng, 2, 9);
  std::vector<ZPlane> planes{{-0.8 * sense, {either(rng, 0, 0, 0.3), between(rng, 0.4, 1)}}};
  for (int i = 1; i < count; ++i) {
    double const inner = either(rng, 0, 0, 0.6);
    double const z = sense * (1.6 * i / (count - 1) - 0.8);
    planes.push_back({i > 1 && rng.uniform() < 0.3 ? planes.back().z : z,
                      {inner, inner + (rng.uniform() < 0.2 ? 0 : between(rng, 0.05, 0.6))}});
  }
  return planes;
}

bool planes_contain(std::vector<ZPlane> const& planes, double r, double z) {
  for (std::size_t i = 1; i < planes.size(); ++i) {
    auto const& [z0, a] = planes[i - 1];
    auto const& [z1, b] = planes[i];
    if ((z0 < z) == (z1 < z)) continue;
    double const f = (z - z0) / (z1 - z0);
    return std::lerp(a.inner, b.inner, f) <= r && r < std::lerp(a.outer, b.outer, f);
  }
  return false;
}

/// How far a point is from the axis along the middle of its own side.
double apothem_of(Vec3 p, AngleRange phi, int sides) {
  double const step = phi.width / sides;
  double const angle = std::fmod(std::atan2(p.y, p.x) - phi.start + 8 * pi, 2 * pi);
  return std::hypot(p.x, p.y) * std::cos(std::fmod(angle, step) - step / 2);
}

int random_sides(Rng& rng, AngleRange phi) {
  return static_cast<int>(phi.width / 2.5) + 1 + static_cast<int>(either(rng, 0, 0, 9));
}

Specimen random_polycone(Rng& rng) {
  std::vector const planes = random_planes(rng);
  AngleRange const phi = random_phi(rng);
  return {make_polycone(planes, phi), [=](Vec3 p) {
            return within(phi, p) && planes_contain(planes, std::hypot(p.x, p.y), p.z);
          }};
}

Specimen random_generic_polycone(Rng& rng) {
  Polygon const corners = random_polygon(rng, {0.55, 0});
  AngleRange const phi = random_phi(rng);
  return {make_generic_polycone(corners, phi), [=](Vec3 p) {
            return within(phi, p) && polygon_contains(corners, std::hypot(p.x, p.y), p.z);
          }};
}

Specimen random_polyhedra(Rng& rng) {
  std::vector const planes = random_planes(rng);
  AngleRange const phi = random_phi(rng);
  int const sides = random_sides(rng, phi);
  return {make_polyhedra(planes, phi, sides), [=](Vec3 p) {
            return within(phi, p) && planes_contain(planes, apothem_of(p, phi, sides), p.z);
          }};
}

Specimen random_generic_polyhedra(Rng& rng) {
  Polygon const corners = random_polygon(rng, {0.55, 0});
  AngleRange const phi = random_phi(rng);
  int const sides = random_sides(rng, phi);
  return {make_generic_polyhedra(corners, phi, sides), [=](Vec3 p) {
            double const r = apothem_of(p, phi, sides) / std::cos(phi.width / sides / 2);
            return within(phi, p) && polygon_contains(corners, r, p.z);
          }};
}

using Sections = std::vector<Extrusion::Section>;

Specimen extrusion_of(Polygon const& corners, Sections const& sections) {
  return {make_extrusion(corners, sections), [=](Vec3 p) {
            for (std::size_t i = 1; i < sections.size(); ++i) {
              auto const& a = sections[i - 1];
              auto const& b = sections[i];
              if ((a.z < p.z) == (b.z < p.z)) continue;
              double const f = (p.z - a.z) / (b.z - a.z);
              double const scale = std::lerp(a.scale, b.scale, f);
              return polygon_contains(corners, (p.x - std::lerp(a.offset.x, b.offset.x, f)) / scale,
                                      (p.y - std::lerp(a.offset.y, b.offset.y, f)) / scale);
            }
            return false;
          }};
}

Specimen random_extrusion(Rng& rng) {
  Sections sections(whole_between(rng, 2, 6));
  double const sense = rng.uniform() < 0.5 ? 1 : -1;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    sections[i] = {sense * (2 * (i + 0.9 * rng.uniform()) / sections.size() - 1),
                   {either(rng, 0, -0.3, 0.3), either(rng, 0, -0.3, 0.3)},
                   either(rng, 1.5, 0.2, 2)};
  }
  return extrusion_of(random_polygon(rng, {0.1, 0}), sections);
}

Specimen random_tetrahedron(Rng& rng) {
  std::array<Vec3, 4> v;
  for (Vec3& vertex : v) vertex = 1.4 * sample_isotropic(rng);
  return {make_tetrahedron(v[0], v[1], v[2], v[3]), [=](Vec3 p) {
            for (int i = 0; i < 4; ++i) {
              Vec3 const base = v[(i + 1) % 4];
              Vec3 const normal = cross(v[(i + 2) % 4] - base, v[(i + 3) % 4] - base);
              if (dot(normal, p - base) * dot(normal, v[i] - base) < 0) return false;
            }
            return true;
          }};
}

void add_square(std::vector<Triangle>& facets, Vec3 corner, Vec3 u, Vec3 v) {
  facets.push_back({corner, corner + u, corner + v});
  facets.push_back({corner + u + v, corner + v, corner + u});
}

std::vector<Triangle> cube_facets(Vec3 low, double size) {
  std::array const axes{Vec3{size, 0, 0}, Vec3{0, size, 0}, Vec3{0, 0, size}};
  std::vector<Triangle> facets;
  for (int i = 0; i < 3; ++i) {
    Vec3 const u = axes[(i + 1) % 3];
    Vec3 const v = axes[(i + 2) % 3];
    add_square(facets, low + axes[i], u, v);
    add_square(facets, low, v, u);
  }
  return facets;
}

/// Some of the cells of a 4 x 4 x 4 grid: several shells, cavities, and edges of four facets.
Specimen cells_in(Transform const& frame, Rng& rng) {
  std::set<std::array<double, 3>> cells;
  std::vector<Triangle> facets;
  double const filled = between(rng, 0.2, 0.9);
  bool const inside_out = rng.uniform() < 0.5;
  for (int i = 0; i < 64; ++i) {
    std::array<int, 3> const cell{i % 4 - 2, i / 4 % 4 - 2, i / 16 - 2};
    if (i > 0 && rng.uniform() > filled) continue;
    Vec3 const low{0.5 * cell[0], 0.5 * cell[1], 0.5 * cell[2]};
    cells.insert({2 * low.x, 2 * low.y, 2 * low.z});
    for (auto [a, b, c] : cube_facets(low, 0.5)) {
      if (inside_out) std::swap(a, b);
      facets.push_back({frame.point_out(a), frame.point_out(b), frame.point_out(c)});
    }
  }
  return {make_tessellation(facets), [=](Vec3 point) {
            Vec3 const p = 2 * frame.point_in(point);
            return cells.contains({std::floor(p.x), std::floor(p.y), std::floor(p.z)});
          }};
}

Specimen random_mesh(Rng& rng) {
  Vec3 const axis = sample_isotropic(rng);
  return cells_in({{}, from_frame_of(axis, {1, 0, 0}), from_frame_of(axis, {0, 1, 0}), axis}, rng);
}

TEST_CASE("Containment, safety and distances agree with each faceted solid's definition") {
  check_properties(GENERATE(&random_polycone, &random_generic_polycone, &random_polyhedra,
                            &random_generic_polyhedra, &random_extrusion, &random_tetrahedron),
                   100);
}

TEST_CASE("Containment, safety and distances agree with the cells that a mesh was made of") {
  check_properties(random_mesh, 30);
}

bool is_on_surface(Specimen const& specimen, Vec3 p) {
  Rng rng({.seed = 1});
  for (int i = 0; i < 10000; ++i) {
    if (specimen.contains(p + 1e-6 * sample_isotropic(rng)) != specimen.contains(p)) return true;
  }
  return false;
}

/// Whether a ray followed from surface to surface is inside where it should be, and gets out.
bool is_followed(Specimen const& specimen, HostSolid const& host_solid, Ray ray) {
  for (int crossings = 0; crossings < 30; ++crossings) {
    bool const inside = host_solid.distance_in(ray) == 0;
    double const distance = inside ? host_solid.distance_out(ray) : host_solid.distance_in(ray);
    for (int i = 0; 0.01 + 0.13 * i < min(distance, 4.0); ++i) {
      double const t = 0.01 + 0.13 * i;
      if (specimen.contains(ray.at(t)) != inside && !is_on_surface(specimen, ray.at(t)))
        return false;
    }
    if (distance == infinity) return !inside;
    ray.origin = ray.at(distance + 1e-9);
  }
  return false;
}

double on_grid(Rng& rng, int low, int high) { return 0.25 * whole_between(rng, low, high); }

/// Rays between the points of the grid that a solid's corners are on.
void check_grid_rays(Specimen const& specimen, Rng& rng, int rays = 400) {
  HostSolid const host_solid(specimen.solid);
  for (int i = 0; i < rays; ++i) {
    auto const coordinate = [&](int most) {
      return i % 3 == 0 && rng.uniform() < 0.6 ? 0 : on_grid(rng, -most, most);
    };
    Vec3 const target{coordinate(4), coordinate(4), coordinate(4)};
    Vec3 const step{coordinate(2), coordinate(2), coordinate(2)};
    if (norm(step) == 0) continue;
    CAPTURE(specimen.solid.body().kind, i, target.x, target.y, target.z, step.x, step.y, step.z);
    REQUIRE(
        is_followed(specimen, host_solid, {target - whole_between(rng, 0, 5) * step, unit(step)}));
  }
}

TEST_CASE("Rays along the axis and faces, and through edges and corners, do not leak") {
  Rng rng({.seed = 5});
  for (int number = 0; number < 40; ++number) {
    CAPTURE(number);
    std::vector<ZPlane> planes{{-1, {on_grid(rng, 0, 1), on_grid(rng, 2, 4)}}};
    for (int i = 0; i < 7; ++i) {
      double const inner = rng.uniform() < 0.5 ? 0 : on_grid(rng, 0, 2);
      planes.push_back(
          {planes.back().z + on_grid(rng, i == 0 ? 1 : 0, 2), {inner, inner + on_grid(rng, 0, 2)}});
    }
    int const sides = whole_between(rng, 1, 4);
    AngleRange const phi{pi / 4 * whole_between(rng, -3, 8), sides * pi / 2};
    check_grid_rays({make_polycone(planes, phi),
                     [&](Vec3 p) {
                       return within(phi, p) && planes_contain(planes, std::hypot(p.x, p.y), p.z);
                     }},
                    rng);
    check_grid_rays({make_polyhedra(planes, phi, sides),
                     [&](Vec3 p) {
                       return within(phi, p) &&
                              planes_contain(planes, apothem_of(p, phi, sides), p.z);
                     }},
                    rng);

    Sections sections;
    for (double const z : {-1.0, -0.5, 0.0, 0.25, 1.0}) {
      sections.push_back({z, {on_grid(rng, 0, 1), 0}, 4 * on_grid(rng, 1, 2)});
    }
    Polygon const notched{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0},   {0.25, 0},
                          {0.25, 0.5},  {0, 0},      {-0.5, 0.5}};
    check_grid_rays(extrusion_of(notched, sections), rng);
    if (number % 2 == 0) check_grid_rays(cells_in({}, rng), rng);
  }
}

TEST_CASE("The safety is the distance to the surface, even on the axis, a z plane or a seam") {
  std::vector<ZPlane> planes;
  for (int i = -100; i <= 100; ++i) planes.push_back({1.0 * i, {0, 5}});
  planes.insert(planes.end(), {{100, {0, 9}}, {100, {0, 2}}, {110, {0, 2}}});  // a fin, and a step
  HostSolid const polycone(make_polycone(planes, {0, 2 * pi}));
  CHECK(polycone.height({0, 0, 7}) == -5);
  CHECK(polycone.height({0, 0, 100}) == -2);
  CHECK(polycone.height({0, 8, 104}) == 5);
  CHECK(polycone.height({8, 0, 100}) == 3);
  CHECK_THAT(HostSolid(make_polyhedra(planes, {0, 2 * pi}, 6)).height({2, 0, 7}),
             WithinAbs(std::sqrt(3.0) - 5, 1e-12));

  Polygon const ell{{-4, -4}, {4, -4}, {4, 0}, {0, 0}, {0, 4}, {-4, 4}};
  HostSolid const extrusion(make_extrusion(ell, {{-9, {}, 2}, {0, {}, 2}, {9, {}, 2}}));
  CHECK_THAT(extrusion.height({-1.5, -2, 0}), WithinAbs(-2.5, 1e-12));
}

TEST_CASE("Faceted solids are of the cheapest kind, in the smallest box") {
  std::vector<ZPlane> const rod{{-1, {0, 2}}, {1, {0, 2}}};
  Sections const ends{{-1, {}, 1}, {1, {1, 0}, 2}};
  CHECK(make_polycone(rod, {0, 1}).body().kind == kind_of<Cone>);
  CHECK(make_polyhedra(rod, {0, 2 * pi}, 6).body().kind == kind_of<Convex>);
  CHECK(make_extrusion({{0, 0}, {1, 0}, {1, 1}, {0, 2}}, ends).body().kind == kind_of<Convex>);
  CHECK(make_tessellation(cube_facets({}, 1)).body().kind == kind_of<Convex>);

  // Half of a square tube, on one of its corners.
  Extent const box = make_polyhedra({{0, {1, 2}}, {3, {1, 2}}}, {0, pi}, 2).extent();
  CHECK(norm(box.low - Vec3{-std::sqrt(8.0), 0, 0}) < 1e-12);
  CHECK(norm(box.high - Vec3{std::sqrt(8.0), std::sqrt(8.0), 3}) < 1e-12);
}

/// A cube from -1 to 1 with a cavity from -0.5 to 0.5. Each face of the cube is cut into its own
/// number of squares, so their corners lie on the edges of others.
std::vector<Triangle> mismatched_facets() {
  std::vector<Triangle> facets;
  for (auto const& [a, b, c] : cube_facets({-0.5, -0.5, -0.5}, 1)) facets.push_back({b, a, c});
  std::vector const cube = cube_facets({-1, -1, -1}, 2);
  for (std::size_t cuts = 1; cuts <= 6; ++cuts) {
    auto const& [a, b, c] = cube[2 * (cuts - 1)];
    Vec3 const u = (1.0 / cuts) * (b - a);
    Vec3 const v = (1.0 / cuts) * (c - a);
    for (std::size_t i = 0; i < cuts; ++i) {
      for (std::size_t j = 0; j < cuts; ++j) add_square(facets, a + i * u + j * v, u, v);
    }
  }
  return facets;
}

TEST_CASE("T-junctions, rounded vertices, and repeated or collapsed facets are mended") {
  Rng rng({.seed = 7});
  std::vector facets = mismatched_facets();
  double const rounding = GENERATE(0.0, 3e-8);
  for (std::size_t i = 30; i < facets.size(); ++i) {
    facets[i].a = facets[i].a + rounding * sample_isotropic(rng);
  }
  facets.insert(facets.end(), {facets[20], {facets[0].a, facets[0].a, facets[0].b}});
  check_grid_rays({make_tessellation(facets),
                   [](Vec3 p) {
                     double const most = max(max(std::fabs(p.x), std::fabs(p.y)), std::fabs(p.z));
                     return 0.5 < most && most < 1;
                   }},
                  rng, 3000);
}

TEST_CASE("An outline may reach a hole through a slit, even one that rounding has crossed") {
  double const slip = GENERATE(0.0, 1e-6, -1e-6);
  Polygon const frame{{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                      {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2 + slip, 2}};
  HostSolid const host_solid(make_extrusion(frame, {{-9, {}, 1}, {9, {}, 1}}));
  CHECK(host_solid.height({3, 3, 0}) == 1);
  CHECK_THAT(host_solid.distance_out({{1, 5, 0}, {1, 0, 0}}), WithinAbs(5, 1e-12));
  if (slip == 0) CHECK(host_solid.height({1, 1, 0}) == -1);
}

TEST_CASE("Shells that overlap make one solid") {
  std::vector facets = cube_facets({0, 0, 0}, 2);
  for (Triangle const& facet : cube_facets({1, 0.5, 0.5}, 2)) facets.push_back(facet);
  HostSolid const host_solid(make_tessellation(facets));
  CHECK(host_solid.height({1.5, 1, 1}) < 0);
  CHECK_THAT(host_solid.distance_out({{0.5, 1, 1}, {1, 0, 0}}), WithinAbs(2.5, 1e-12));
}

TEST_CASE("A fine mesh of a ball is tight at every vertex") {
  int const rings = 100;
  auto const vertex = [&](int ring, int meridian) {
    double const r = ring % rings == 0 ? 0 : std::sin(pi * ring / rings);
    double const phi = 2 * pi * (meridian % rings) / rings;
    return Vec3{r * std::cos(phi), r * std::sin(phi), std::cos(pi * ring / rings)};
  };
  std::vector<Triangle> facets;
  for (int i = 0; i < rings; ++i) {
    for (int j = 0; j < rings; ++j) {
      facets.push_back({vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1)});
      facets.push_back({vertex(i, j), vertex(i + 1, j + 1), vertex(i, j + 1)});
    }
  }
  HostSolid const ball(make_tessellation(facets));
  double worst = 0;
  for (Triangle const& facet : facets) {
    worst = max(worst, std::fabs(ball.distance_out({{}, facet.b}) - 1));
    worst = max(worst, std::fabs(ball.distance_in({1e4 * facet.b, -facet.b}) - 9999));
  }
  CHECK(worst < 1e-10);
  CHECK_THAT(ball.height({}), WithinAbs(-0.89, 0.11));
}

}  // namespace
}  // namespace fluence::test
