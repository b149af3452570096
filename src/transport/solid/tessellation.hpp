#pragma once

#include "transport/solid/bvh.hpp"
#include "transport/solid/crossings.hpp"
#include "transport/solid/packed.hpp"
#include "transport/solid/triangle.hpp"

namespace fluence::transport {

/// The inside of a closed surface of triangles: where its winding number is not zero.
struct Tessellation {
  Trailing<Triangle> facets;
  Trailing<BvhNode> nodes;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    Crossings crossings;
    if (nodes.span()[0].extent.contains(p)) count({p, {0, 0, 1}}, crossings);
    return crossings.in_all != 0 ? -clearance(p) : clearance(p);
  }

  FLUENCE_FUNCTION double run(Ray const& ray) const {
    return run_by_crossings(ray.origin, 0, [&](Crossings& crossings) { count(ray, crossings); });
  }

 private:
  /// The distance to the surface, or at least 80% of it. To be exact at the centre of a ball it
  /// would have to try every facet. It is exact within a micron, where its gradient gives normals.
  FLUENCE_FUNCTION double clearance(Vec3 p) const {
    double nearest = infinity;  // both are squares
    double passed_over = infinity;
    traverse(
        nodes.span(), p,
        [&](Extent const& box) {
          Vec3 const gap{clamp(p.x, box.low.x, box.high.x) - p.x,
                         clamp(p.y, box.low.y, box.high.y) - p.y,
                         clamp(p.z, box.low.z, box.high.z) - p.z};
          if (dot(gap, gap) < max(square(0.8) * nearest, square(units::um))) return true;
          passed_over = min(passed_over, dot(gap, gap));
          return false;
        },
        [&](std::uint32_t facet) {
          nearest = min(nearest, facets.span()[facet].distance_squared(p));
          return false;
        });
    return std::sqrt(min(nearest, passed_over));
  }

  /// Projects the facets along the ray, which becomes a point among 2D triangles. Facets that share
  /// a vertex project it to the same place and the tests are exact, so no ray slips between them.
  /// The idea is that of Woop, Benthin and Wald, J. Comput. Graph. Tech. 2 (2013) 65.
  FLUENCE_FUNCTION void count(Ray const& ray, Crossings& crossings) const {
    Vec3 const inverse = reciprocals(ray.direction);
    Transform const view{ray.origin, from_frame_of(ray.direction, {1, 0, 0}),
                         from_frame_of(ray.direction, {0, 1, 0}), ray.direction};
    traverse(
        nodes.span(), ray.origin,
        [&](Extent const& box) { return crossings.may_lie_in(box, ray.origin, inverse); },
        [&](std::uint32_t index) {
          Triangle const& facet = facets.span()[index];
          count_seen(view.point_in(facet.a), view.point_in(facet.b), view.point_in(facet.c),
                     crossings);
          return false;
        });
  }

  FLUENCE_FUNCTION static void count_seen(Vec3 a, Vec3 b, Vec3 c, Crossings& crossings) {
    double const weight_a = moment(b, c);
    double const weight_b = moment(c, a);
    double const weight_c = moment(a, b);
    int const turns = turn(weight_a, b, c) + turn(weight_b, c, a) + turn(weight_c, a, b);
    if (turns != 3 && turns != -3) return;
    crossings.add(
        a.z + (weight_b * (b.z - a.z) + weight_c * (c.z - a.z)) / (weight_a + weight_b + weight_c),
        turns / 3);
  }

  /// The z of a cross product, to its last bits however much cancels (Kahan's method).
  FLUENCE_FUNCTION static double moment(Vec3 from, Vec3 to) {
    double const rounded = from.y * to.x;
    return std::fma(from.x, to.y, -rounded) + std::fma(-from.y, to.x, rounded);
  }

  /// On which side an edge passes the ray. A tie is broken as if the ray were moved a very little
  /// along x, and far less along y.
  FLUENCE_FUNCTION static int turn(double weight, Vec3 from, Vec3 to) {
    double const decider = weight != 0 ? weight : from.y != to.y ? from.y - to.y : to.x - from.x;
    return decider > 0 ? 1 : decider < 0 ? -1 : 0;
  }
};

}  // namespace fluence::transport
