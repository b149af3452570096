#pragma once

#include "transport/geometry/hierarchy.hpp"
#include "transport/solid/solids.hpp"

namespace fluence::transport {

/// Finds volumes and distances in a hierarchy whose solids are all in one repertoire.
///
/// A track never rests on a surface: `cross` carries it a tiny way past, and then asks only which
/// solids contain it. So shared faces, rounding gaps and overlaps need no special cases.
template <Repertoire Known>
struct NavigatorFor : Hierarchy {
  /// The deepest volume that holds a point. Where volumes overlap, those on `previous` win, and
  /// then, as in Geant4, the one placed last.
  FLUENCE_FUNCTION Site locate(Vec3 point, Path previous = 0) const {
    Site site{0, world()};
    if (!(solids().height(world_solid, point) <= 0)) return {};
    for (std::uint32_t shift = 0;;) {
      Node const& mother = volumes[site.volume];
      std::uint32_t const former = take_level(previous, mother);
      std::uint32_t const level = daughter_holding(mother, point, former);
      if (level == 0) return site;
      if (level != former) previous = 0;
      Placement const& placement = placement_of(mother, level);
      point = placement.point_in(shifted(mother, level, point));
      site = {site.path | Path{level} << shift, placement.volume};
      shift += mother.path_bits;
    }
  }

  /// A distance within which the ray's origin meets no surface of the volume or its daughters.
  FLUENCE_FUNCTION double safety(LocalRay const& local) const {
    Node const& mother = volumes[local.volume];
    Vec3 const point = local.ray.origin;
    double nearest = -solids().height(local.solid, point);
    if (mother.has_row()) nearest = min(nearest, rows[mother.row].height(point));
    traverse(
        bvh_of(mother), point, [&](Extent const& box) { return box.height(point) < nearest; },
        [&](std::uint32_t daughter) {
          Placement const& placement = placements[mother.first_placement + daughter];
          nearest = min(nearest, solids().height(placement.solid, placement.point_in(point)));
          return nearest <= 0;
        });
    return max(nearest, 0.0);
  }

  /// How far the ray goes before it leaves the volume or enters a daughter, or `limit`.
  FLUENCE_FUNCTION double distance(LocalRay const& local, double limit) const {
    Node const& mother = volumes[local.volume];
    Ray const& ray = local.ray;
    double nearest = min(limit, solids().distance_out(local.solid, ray, limit));
    if (mother.has_row()) return min(nearest, rows[mother.row].distance_in(ray));
    if (mother.bvh_size == 0) return nearest;
    Vec3 const inverse = reciprocals(ray.direction);
    traverse(
        bvh_of(mother), ray.origin,
        [&](Extent const& box) {
          return (box.chord(ray.origin, inverse) & Chord{0, nearest}).lies_ahead();
        },
        [&](std::uint32_t daughter) {
          Placement const& placement = placements[mother.first_placement + daughter];
          nearest =
              min(nearest, solids().distance_in(placement.solid, placement.ray_in(ray), nearest));
          return false;
        });
    return nearest;
  }

  /// Takes a global point that has reached a surface into whatever lies beyond.
  FLUENCE_FUNCTION Site cross(Site const& from, Vec3& point, Vec3 direction) const {
    double const push = push_at(point);
    for (bool retried = false;; retried = true) {
      point = point + push * direction;
      Site const site = locate(point, from.path);
      if (retried || !site.is(from)) return site;
      direction = {0.36, 0.48, 0.8};  // it is sliding along the surface, so step off it
    }
  }

  FLUENCE_FUNCTION SolidsFor<Known> solids() const { return {solid_lines.data}; }

 private:
  /// The level of the daughter that holds a point, or 0. The level `first` is tried first.
  FLUENCE_FUNCTION std::uint32_t daughter_holding(Node const& mother, Vec3 point,
                                                  std::uint32_t first) const {
    if (mother.has_row()) return rows[mother.row].level_at(point);
    auto const holds = [&](std::uint32_t level) {
      Placement const& placement = placements[mother.first_placement + level - 1];
      return solids().height(placement.solid, placement.point_in(point)) <= 0;
    };
    if (first != 0 && holds(first)) return first;
    std::uint32_t found = 0;
    traverse(
        bvh_of(mother), point, [&](Extent const& box) { return box.contains(point); },
        [&](std::uint32_t daughter) {
          if (daughter < found || daughter + 1 == first || !holds(daughter + 1)) return false;
          found = daughter + 1;
          return !placements[mother.first_placement + daughter].contested;
        });
    return found;
  }
};

using Navigator = NavigatorFor<Repertoire::all>;

}  // namespace fluence::transport
