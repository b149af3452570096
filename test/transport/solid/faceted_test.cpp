#include "transport/solid/faceted.hpp"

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
    if ((a.y > y) != (b.y > y) && y != a.y && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)) {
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

TEST_CASE("Containment, safety and distances agree with each faceted solid's definition") {
  check_properties(GENERATE(&random_polycone, &random_generic_polycone, &random_polyhedra,
                            &random_generic_polyhedra),
                   150);
}

}  // namespace
}  // namespace fluence::test
