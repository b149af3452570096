#pragma once

#include "transport/geometry/hierarchy.hpp"
#include "transport/solid/solids.hpp"

namespace fluence::transport {

/// A volume on the way down from the world.
struct Descent {
  Vec3 point;  ///< in its frame
  std::uint32_t volume = 0;
  SolidId solid{};
  std::uint32_t shift = 0;  ///< the bits of the path so far
};

/// Locates points and finds the distances to boundaries, as G4Navigator does, but with no state. It
/// is compiled only for the kinds of solid in `Known`.
///
/// A track never rests on a surface: `cross` pushes it a tiny way past, and then asks only which
/// solids contain it. So shared faces, rounding gaps and overlaps need no special cases.
template <SolidSet Known>
struct NavigatorFor : Hierarchy {
  /// The deepest volume that holds a point. Where volumes overlap it chooses as Geant4 does: a
  /// track stays in the deepest volume on `previous` that still holds it, and else the one placed
  /// last wins.
  FLUENCE_FUNCTION NavigationState locate(Vec3 point, Path previous = 0) const {
    Descent at = deepest_simple_container(point, previous);
    if (at.shift == 0 && !(solids().height(world_solid, point) <= 0)) return {};
    Path const rest = at.shift < 8 * sizeof(Path) ? previous >> at.shift : 0;
    return locate_within(at, first_levels(previous, at.shift), rest);
  }

  /// Takes a descent from the volume at `path`, which holds its point, to the deepest that does.
  /// `former` is the rest of a path that it was on, down which no simple solid holds it.
  FLUENCE_FUNCTION NavigationState locate_within(Descent& at, Path path, Path former = 0) const {
    for (Node mother = volumes[at.volume]; mother.path_bits > 0; mother = volumes[at.volume]) {
      std::uint32_t const shift = at.shift;
      std::uint32_t const first = Known > SolidSet::simple ? take_level(former, mother) : 0;
      std::uint32_t const level = enter_daughter(at, mother, first);
      if (level == 0) break;
      if (level != first) former = 0;
      path |= Path{level} << shift;
    }
    return {path, at.volume};
  }

  /// The isotropic safety: a lower bound on the distance from the ray's origin to any surface of
  /// the volume or its daughters. It is quicker to find if a caller needs no more than `limit`.
  FLUENCE_FUNCTION double safety(LocalRay const& local, double limit = infinity) const {
    Node const& mother = volumes[local.volume];
    Vec3 const point = local.ray.origin;
    double nearest = min(limit, -solids().height(local.solid, point));
    if (mother.has_row()) nearest = min(nearest, rows[mother.row].height(point));
    Float3 const rough = Float3::of(along_boxes(mother, point));
    float reach = nearest;
    traverse(
        bvh_of(mother), rough, [&](DaughterBox const& box) { return box.height(rough) < reach; },
        [&](std::uint32_t daughter) {
          Placement const& placement = placements[mother.first_placement + daughter];
          nearest = min(nearest, solids().height(placement.solid, placement.point_in(point)));
          reach = nearest;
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
    Float3 const origin = Float3::of(along_boxes(mother, ray.origin));
    Float3 const inverse = Float3::reciprocals_of(along_boxes(mother, ray.direction));
    float reach = nearest;
    traverse(
        bvh_of(mother), origin,
        [&](DaughterBox const& box) { return box.may_intersect(origin, inverse, reach); },
        [&](std::uint32_t daughter) {
          Placement const& placement = placements[mother.first_placement + daughter];
          nearest =
              min(nearest, solids().distance_in(placement.solid, placement.ray_in(ray), nearest));
          reach = nearest;
          return false;
        });
    return nearest;
  }

  /// Pushes a global point that has reached a surface just past it, and locates it there.
  FLUENCE_FUNCTION NavigationState cross(NavigationState const& from, Vec3& point,
                                         Vec3 direction) const {
    double const push = push_at(point);
    for (bool retried = false;; retried = true) {
      point = point + push * direction;
      NavigationState const nav = locate(point, from.path);
      if (retried || !nav.is(from)) return nav;
      direction = {0.36, 0.48, 0.8};  // it is sliding along the surface, so step off it
    }
  }

  FLUENCE_FUNCTION SolidsFor<Known> solids() const { return {solid_lines.data}; }

 private:
  FLUENCE_FUNCTION Descent step_down(Descent const& from, Node const& mother,
                                     std::uint32_t level) const {
    Placement const& placement = placement_of(mother, level);
    return {placement.point_in(shifted(mother, level, from.point)), placement.volume,
            placement.solid, from.shift + mother.path_bits};
  }

  /// Where `locate` starts: the deepest volume on a path whose solid is simple and contains the
  /// point, or else the world. That saves testing the complex solids above it, which are mostly
  /// envelopes.
  FLUENCE_FUNCTION Descent deepest_simple_container(Vec3 point, Path path) const {
    Descent container{point, world(), world_solid};
    for (Descent at = container; path != 0;) {
      Node const mother = volumes[at.volume];
      at = step_down(at, mother, take_level(path, mother));
      if (solids().is_simple(at.solid) && solids().simple_height(at.solid, at.point) <= 0) {
        container = at;
      }
    }
    return container;
  }

  /// Takes a descent into the daughter that holds its point, and returns that level (as in a
  /// Path), or 0 if there is none. `first`, if it is not 0, is tried first.
  FLUENCE_FUNCTION std::uint32_t enter_daughter(Descent& at, Node const& mother,
                                                std::uint32_t first) const {
    if (mother.has_row()) {
      std::uint32_t const level = rows[mother.row].level_at(at.point);
      if (level != 0) at = step_down(at, mother, level);
      return level;
    }
    Float3 const rough = Float3::of(along_boxes(mother, at.point));
    Span<std::uint32_t const> const candidates = grids.candidates_at(mother.grid, rough);
    bool const tries_first = first != 0 && !solids().is_simple(placement_of(mother, first).solid);
    // The threads of a warp all pass over their boxes, and then test their solids together.
    for (std::uint32_t level = tries_first ? first : 0, next = 0;; level = 0) {
      for (; level == 0; ++next) {
        if (next == candidates.size) return 0;
        DaughterNode const leaf = bvh_nodes[candidates[next]];
        if (leaf.extent.contains(rough)) level = leaf.item + 1;
      }
      Descent const below = step_down(at, mother, level);
      if (solids().height(below.solid, below.point) <= 0) {
        at = below;
        return level;
      }
    }
  }
};

using Navigator = NavigatorFor<SolidSet::all>;

}  // namespace fluence::transport
