#include "transport/solid/twisted.hpp"

#include "transport/solid/boolean.hpp"
#include "transport/solid/curved.hpp"
#include "transport/solid/packer.hpp"
#include "transport/solid/quadric.hpp"
#include "transport/solid/twisted_trap.hpp"

namespace fluence::transport {
namespace {

/// Corners this close to each other (cm), or to a plane, differ by rounding. So it is in Geant4.
constexpr double corner_tolerance = 1e-10;

/// How far (cm) a corner that was meant to lie on a straight edge may be dented.
constexpr double dent_tolerance = 1e-7;

/// Makes corners that nearly coincide do so exactly: an edge between them would point anywhere.
void weld_corners(Quadrilateral& end) {
  for (std::size_t i = 1; i < 4; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (norm(end[i] - end[j]) < corner_tolerance) end[i] = end[j];
    }
  }
}

void wind_anticlockwise(Corners& corners) {
  auto& [low, high] = corners;
  Vec3 const one = low[2] - low[0] + high[2] - high[0];
  Vec3 const other = low[3] - low[1] + high[3] - high[1];
  double const area = cross(one, other).z;  // eight times that of the middle cross-section
  require(std::fabs(area) > corner_tolerance * (norm(one) + norm(other)),
          "its corners enclose no volume");
  if (area > 0) return;
  std::swap(low[1], low[3]);
  std::swap(high[1], high[3]);
}

void require_convex(Quadrilateral const& end) {
  for (std::size_t i = 0; i < 4; ++i) {
    Vec3 const before = end[(i + 1) % 4] - end[i];
    Vec3 const after = end[(i + 2) % 4] - end[(i + 1) % 4];
    require(cross(before, after).z >= -dent_tolerance * (norm(before) + norm(after)),
            "its ends must be convex, with their corners in the same order");
  }
}

/// What lies to the left of a side's edge, which at each z is between its lower and upper ones.
Quadric left_of(Quadrilateral const& side) {
  auto const& [a, b, c, d] = side;
  double const per_z = 1 / (d.z - a.z);
  Vec3 const start_rate = per_z * (d - a);
  Vec3 const start = a - a.z * start_rate;
  auto const outward = [](Vec3 edge) { return Vec3{edge.y, -edge.x, 0}; };
  Vec3 const normal_rate = per_z * outward((c - d) - (b - a));
  Vec3 const normal = outward(b - a) - a.z * normal_rate;
  // The terms of (normal + z normal_rate) . (p - start - z start_rate).
  return {0, normal_rate - Vec3{0, 0, dot(normal_rate, start_rate)},
          normal - Vec3{0, 0, dot(normal, start_rate) + dot(normal_rate, start)},
          -dot(normal, start)};
}

/// The corners follow spirals, which stray little from the chords between these points on them.
Extent twisted_extent(TwistedTrap const& solid, Corners const& straight) {
  constexpr int chords = 64;
  double const turn = 2 * solid.straight.half_z * solid.twist;
  double const stray = solid.radius * (square(turn) + 4 * std::fabs(turn)) / (8 * square(chords));
  Extent extent = Extent::none();
  for (int step = 0; step <= chords; ++step) {
    double const part = static_cast<double>(step) / chords;
    for (std::size_t i = 0; i < 4; ++i) {
      Vec3 const p = (1 - part) * straight.low[i] + part * straight.high[i];
      double const cosine = std::cos(solid.twist * p.z);
      double const sine = std::sin(solid.twist * p.z);
      extent.include(Vec3{cosine * p.x - sine * p.y, sine * p.x + cosine * p.y, p.z} +
                     p.z * solid.drift);
    }
  }
  Vec3 const margin{stray, stray, 0};
  return {extent.low - margin, extent.high + margin};
}

/// A sector of a ring at z = 0, drawn out along lines on which `tan(turn)` is `rate * z`. It is a
/// whole ring, or half of one at most.
Solid draw_out_sector(double low_z, double high_z, Radii waist, AngleRange phi, double rate) {
  Extent extent = Extent::none();
  for (double const z : {low_z, high_z}) {
    double const growth = std::hypot(1, rate * z);
    extent.include(sector_extent({growth * waist.inner, growth * waist.outer},
                                 {phi.start + std::atan(rate * z), phi.width}, z, z));
  }
  double const middle_z = (low_z + high_z) / 2;
  double const half_z = (high_z - low_z) / 2;
  Quadric const outer = within_hyperboloid(waist.outer, rate * waist.outer);
  Quadric const inner = waist.inner > 0
                            ? within_hyperboloid(waist.inner, rate * waist.inner).complement()
                            : Quadric{};
  Wedge const wedge = make_wedge(phi);
  if (wedge.kind == Wedge::Kind::full_turn) {
    return pack(QuadricSlab<2>{middle_z, half_z, {outer, inner}}, extent);
  }
  auto const side = [&](double x, double y) {
    return Quadric(0, rate * Vec3{-y, x, 0}, {x, y, 0}, 0);
  };
  Quadric const start = side(wedge.start_x, wedge.start_y);
  Quadric const end = side(wedge.end_x, wedge.end_y);
  return pack(QuadricSlab<4>{middle_z, half_z, {outer, inner, start, end}}, extent);
}

}  // namespace

Solid make_ruled_prism(Corners corners) {
  double const half_z = corners.high[0].z;
  require(half_z > 0, "its length along z must be positive");
  weld_corners(corners.low);
  weld_corners(corners.high);
  wind_anticlockwise(corners);
  require_convex(corners.low);
  require_convex(corners.high);

  QuadricSlab<4> ruled{0, half_z, {}};
  std::vector<Trapezoid::Side> planes;
  bool twisted = false;
  for (std::size_t i = 0; i < 4; ++i) {
    Quadrilateral const side = corners.side(i);
    Vec3 const lower = side[1] - side[0];
    Vec3 const upper = side[2] - side[3];
    require(dot(lower, upper) >= -1e-6 * norm(lower) * norm(upper),
            "one of its sides twists by more than 90 degrees");
    if (norm(lower + upper) == 0) continue;  // the ends are triangles
    Trapezoid::Side const plane = fit_side(side, lower + upper);
    if (std::fabs(plane.height(side[0])) < corner_tolerance / 4) {
      planes.push_back(plane);
      ruled.faces[i] = {0, {}, plane.normal, -plane.offset};
    } else {
      twisted = true;
      ruled.faces[i] = left_of(side);
    }
  }
  if (twisted) return pack(ruled, corners.extent());
  return pack(Trapezoid{half_z, {planes[0], planes[1], planes[2], planes.back()}},
              corners.extent());
}

Solid make_twisted_trapezoid(double half_z, TrapezoidEnd low, TrapezoidEnd high, double theta,
                             double phi, double twist) {
  require(std::fabs(twist) <= 2 * pi, "it must not twist by more than a turn");
  Corners corners = trapezoid_corners(half_z, low, high, {});
  TwistedTrap solid{fit_trapezoid(corners), twist / (2 * half_z), axis_drift(theta, phi)};
  for (Quadrilateral const& end : {corners.low, corners.high}) {
    for (Vec3 const p : end) solid.radius = max(solid.radius, 1.001 * std::hypot(p.x, p.y));
  }
  return pack(solid, twisted_extent(solid, corners));
}

Solid make_twisted_tube(double low_z, double high_z, Radii waist, double width, double twist) {
  require(low_z < high_z, "its length along z must be positive");
  require(std::fabs(twist) < pi, "it must twist by less than 180 degrees");
  require(waist.inner >= 0, "its radii must not be negative");
  require(waist.inner < waist.outer, "its outer radius must be greater than its inner radius");
  double const rate = std::tan(twist / 2) / max(-low_z, high_z);
  AngleRange const phi{-width / 2, width};
  if (make_wedge(phi).kind != Wedge::Kind::reflex) {
    return draw_out_sector(low_z, high_z, waist, phi, rate);
  }
  double const length = high_z - low_z;
  return make_subtraction({draw_out_sector(low_z, high_z, waist, {0, 2 * pi}, rate)},
                          {draw_out_sector(low_z - length, high_z + length, {0, 2 * waist.outer},
                                           {width / 2, 2 * pi - width}, rate)});
}

}  // namespace fluence::transport
