#pragma once

#include "transport/solid/outline.hpp"
#include "transport/solid/wedge.hpp"

namespace fluence::transport {

/// A polycone or a polyhedra: an outline in (r, z) revolved about the z axis, smoothly or in flat
/// sides. The outline has no edges on the axis. With sides, r is the distance from the axis along
/// the normal of the nearest side; that changes no faster than the point moves, so distances to the
/// outline are still lower bounds.
struct Polycone : Outline {
  Trailing<Point> sides;  ///< their normals in (x, y); none if it is round
  double roundness = 1;   ///< the least ratio of r to the true distance from the axis
  Wedge wedge;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    return max(signed_distance({radius_of(p), p.z}), wedge.height(p));
  }

  FLUENCE_FUNCTION double run(Ray const& ray) const {
    // The ray is within the range of azimuth for a stretch, and perhaps again after the gap.
    Chord const gap = wedge.hole(ray);
    Chord stretch = wedge.hull(ray) & Chord{0, gap.lies_ahead() ? gap.enter : infinity};
    for (int pass = 0; pass < 2; ++pass) {
      if (stretch.lies_ahead()) {
        double const turned = run_by_crossings(
            ray.origin, stretch.enter, [&](Crossings& crossings) { count(ray, crossings); });
        if (turned < 0) return stretch.enter > 0 ? stretch.enter : max(turned, -stretch.exit);
        if (turned < stretch.exit) return turned;
      }
      stretch = gap.lies_ahead() ? Chord{gap.exit, infinity} : Chord::none();
    }
    return infinity;
  }

 private:
  FLUENCE_FUNCTION static double axial_squared(Vec3 p) { return square(p.x) + square(p.y); }

  FLUENCE_FUNCTION double radius_of(Vec3 p) const {
    if (sides.span().size == 0) return std::sqrt(axial_squared(p));
    double radius = 0;
    for (Point const& normal : sides.span()) radius = max(radius, normal.x * p.x + normal.y * p.y);
    return radius;
  }

  FLUENCE_FUNCTION bool is_within(Vec3 p, double radius) const {
    return sides.span().size == 0 ? axial_squared(p) < square(radius) : radius_of(p) < radius;
  }

  FLUENCE_FUNCTION void count(Ray const& ray, Crossings& crossings) const {
    Vec3 const p = ray.origin;
    Vec3 const d = ray.direction;
    double const per_z = reciprocals(d).z;  // finite, so a ray normal to z has a tiny slope
    double const nearest_axis = -(p.x * d.x + p.y * d.y) / max(axial_squared(d), 1e-200);
    double const margin = push_at(p);
    for_edges(
        {},
        [&](Extent const& box) {
          double const to_low = (box.low.y - p.z) * per_z;
          double const to_high = (box.high.y - p.z) * per_z;
          double const enter = max(min(to_low, to_high), crossings.after);
          double const exit = max(to_low, to_high);
          if (enter > exit) return false;
          double const least = axial_squared(ray.at(clamp(nearest_axis, enter, exit)));
          double const most = max(axial_squared(ray.at(enter)), axial_squared(ray.at(exit)));
          return square(roundness) * least <= square(box.high.x + margin) &&
                 most >= square(max(box.low.x - margin, 0.0));
        },
        [&](Edge const& edge) { count_edge(ray, per_z, edge, crossings); });
  }

  /// At the z of each corner, the ray is either inside the corner's radius or outside it, and the
  /// two edges that meet there use the same answer. That alone decides whether an edge is crossed
  /// once, so no ray leaks between edges.
  FLUENCE_FUNCTION void count_edge(Ray const& ray, double per_z, Edge const& edge,
                                   Crossings& crossings) const {
    double const at_from = (edge.from.y - ray.origin.z) * per_z;
    double const at_to = (edge.to.y - ray.origin.z) * per_z;
    bool const within_from = is_within(ray.at(at_from), edge.from.x);
    bool const within_to = is_within(ray.at(at_to), edge.to.x);
    if (within_from && within_to) return;  // the space under an edge is convex
    Chord const slab{min(at_from, at_to), max(at_from, at_to)};
    Chord const under = edge.from.y == edge.to.y ? Chord::none() : chord_under(ray, edge);
    if (within_from != within_to) {
      bool const goes_under = within_to == (at_from < at_to);
      crossings.add(clamp(goes_under ? under.enter : under.exit, slab.enter, slab.exit),
                    within_to == (per_z > 0) ? -1 : 1);
    } else if (Chord const dip = under & slab; dip.enter < dip.exit) {
      int const sense = edge.to.y > edge.from.y ? 1 : -1;
      crossings.add(dip.enter, -sense);
      crossings.add(dip.exit, sense);
    }
  }

  /// The chord of the cone or pyramid on which an edge lies.
  FLUENCE_FUNCTION Chord chord_under(Ray const& ray, Edge const& edge) const {
    double const slope = (edge.to.x - edge.from.x) / (edge.to.y - edge.from.y);
    Vec3 const p = ray.origin - Vec3{0, 0, edge.from.y};
    Vec3 const d = ray.direction;
    if (sides.span().size == 0) return within_cone({p, d}, edge.from.x, slope);
    Chord chord;
    for (Point const& side : sides.span()) {
      Vec3 const normal{side.x, side.y, -slope};
      chord = chord & below_plane(dot(normal, p) - edge.from.x, dot(normal, d));
    }
    return chord;
  }
};

}  // namespace fluence::transport
