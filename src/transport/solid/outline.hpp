#pragma once

#include "transport/solid/bvh.hpp"
#include "transport/solid/crossings.hpp"
#include "transport/solid/packed.hpp"

namespace fluence::transport {

/// The boundary of a region of the plane: the profile of a Polycone or the base of an Extrusion.
struct Outline {
  struct Point {
    double x = 0;
    double y = 0;
  };

  /// Edges are directed, and all have the region on the same side.
  struct Edge {
    Point from;
    Point to;

    FLUENCE_FUNCTION double distance_squared(Point p) const {
      Point const along{to.x - from.x, to.y - from.y};
      Point const offset{p.x - from.x, p.y - from.y};
      double const length_squared = square(along.x) + square(along.y);
      double const foot = offset.x * along.x + offset.y * along.y;
      if (foot <= 0) return square(offset.x) + square(offset.y);
      if (foot >= length_squared) return square(p.x - to.x) + square(p.y - to.y);
      return square(offset.x * along.y - offset.y * along.x) / length_squared;
    }

    /// The sense in which it crosses the line from a point towards +x, or 0.
    FLUENCE_FUNCTION int winding(Point p) const {
      if ((from.y <= p.y) == (to.y <= p.y)) return 0;
      int const sense = to.y > from.y ? 1 : -1;
      double const left = (to.x - from.x) * (p.y - from.y) - (to.y - from.y) * (p.x - from.x);
      return sense * left > 0 ? sense : 0;
    }
  };

  Trailing<Edge> edges;
  Trailing<BvhNode> nodes;

  /// The distance to the nearest edge, which is negative inside.
  FLUENCE_FUNCTION double signed_distance(Point p) const {
    double least = infinity;
    int winding = 0;
    for_edges(
        p,
        [&](Extent const& box) {
          double const dx = max(max(box.low.x - p.x, p.x - box.high.x), 0.0);
          double const dy = max(max(box.low.y - p.y, p.y - box.high.y), 0.0);
          return square(dx) + square(dy) < least || (dy == 0 && p.x <= box.high.x);
        },
        [&](Edge const& edge) {
          least = min(least, edge.distance_squared(p));
          winding += edge.winding(p);
        });
    return winding != 0 ? -std::sqrt(least) : std::sqrt(least);
  }

  /// Visits the edges whose boxes are wanted, those on the side of `near` first.
  template <class Wanted, class Visit>
  FLUENCE_FUNCTION void for_edges(Point near, Wanted const& wanted, Visit const& visit) const {
    traverse(nodes.span(), {near.x, near.y, 0}, wanted, [&](std::uint32_t edge) {
      visit(edges.span()[edge]);
      return false;
    });
  }
};

/// The edges of a polygon, wound either way, less any parts that have no width. Throws
/// std::invalid_argument if it crosses itself or has no area.
std::vector<Outline::Edge> edges_around(std::vector<Outline::Point> const& corners);

}  // namespace fluence::transport
