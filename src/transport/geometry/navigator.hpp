#pragma once

#include "transport/geometry/box.hpp"
#include "transport/geometry/bvh.hpp"
#include "transport/geometry/cone.hpp"
#include "transport/geometry/sphere.hpp"
#include "transport/geometry/transform.hpp"
#include "transport/geometry/trapezoid.hpp"

namespace fluence::transport {

/// One placed copy of a volume, as the daughters chosen on the way down from the world. Each level
/// takes as many bits as its mother needs, from the low end, and holds the daughter's index plus 1.
using Path = Uint128;

/// Where in the detector a point is.
struct Site {
  static constexpr std::uint32_t outside = ~std::uint32_t{0};

  Path path = 0;
  std::uint32_t volume = outside;

  FLUENCE_FUNCTION bool in_world() const { return volume != outside; }

  FLUENCE_FUNCTION bool is(Site const& other) const {
    return path == other.path && volume == other.volume;
  }
};

/// Finds volumes and distances in the hierarchy, which is never flattened.
///
/// A track never rests on a surface: `cross` carries it a tiny way past, and then asks only which
/// solids contain it. So shared faces, rounding gaps and overlaps need no special cases.
struct Navigator {
  /// In the order of the alternatives of Solid.
  enum class Shape : std::uint32_t { box, trapezoid, cone, sphere };

  struct Node {
    Shape shape = Shape::box;
    std::uint32_t solid = 0;  ///< an index in that shape's array
    std::uint32_t first_placement = 0;
    std::uint32_t first_bvh_node = 0;
    std::uint32_t bvh_size = 0;
    std::uint32_t path_bits = 0;
  };

  struct Placement {
    Transform transform;
    std::uint32_t volume = 0;
    bool rotated = false;

    FLUENCE_FUNCTION Vec3 point_in(Vec3 point) const {
      return rotated ? transform.point_in(point) : point - transform.origin;
    }

    FLUENCE_FUNCTION Ray ray_in(Ray const& ray) const {
      return {point_in(ray.origin),
              rotated ? transform.direction_in(ray.direction) : ray.direction};
    }
  };

  Span<Node const> volumes;  ///< the world is last
  Span<Placement const> placements;
  Span<BvhNode const> bvh_nodes;
  Span<Box const> boxes;
  Span<Trapezoid const> trapezoids;
  Span<Cone const> cones;
  Span<Sphere const> spheres;

  /// The deepest volume that holds a point. Where volumes overlap, those on `previous` win.
  FLUENCE_FUNCTION Site locate(Vec3 point, Path previous = 0) const {
    Site site{0, volumes.size - 1};
    if (height(site.volume, point) > 0) return {};
    for (std::uint32_t shift = 0;;) {
      Node const& mother = volumes[site.volume];
      std::uint32_t const former = take_level(previous, mother);
      std::uint32_t const level = daughter_holding(mother, point, former);
      if (level == 0) return site;
      if (level != former) previous = 0;
      Placement const& placement = placement_of(mother, level);
      point = placement.point_in(point);
      site = {site.path | Path{level} << shift, placement.volume};
      shift += mother.path_bits;
    }
  }

  /// A global ray, in the frame of a placed volume.
  FLUENCE_FUNCTION Ray localise(Path path, Ray ray) const {
    for (std::uint32_t volume = volumes.size - 1; path != 0;) {
      Node const& mother = volumes[volume];
      Placement const& placement = placement_of(mother, take_level(path, mother));
      ray = placement.ray_in(ray);
      volume = placement.volume;
    }
    return ray;
  }

  /// A distance within which a local point meets no surface of the volume or its daughters.
  FLUENCE_FUNCTION double safety(std::uint32_t volume, Vec3 point) const {
    Node const& mother = volumes[volume];
    double nearest = -height(volume, point);
    traverse(
        bvh_of(mother), point, [&](Extent const& box) { return box.height(point) < nearest; },
        [&](std::uint32_t daughter) {
          Placement const& placement = placement_of(mother, daughter + 1);
          nearest = min(nearest, height(placement.volume, placement.point_in(point)));
          return nearest <= 0;
        });
    return max(nearest, 0.0);
  }

  /// How far a local ray goes before it leaves the volume or enters a daughter, or `limit`.
  FLUENCE_FUNCTION double distance(std::uint32_t volume, Ray const& ray, double limit) const {
    Node const& mother = volumes[volume];
    double nearest = min(limit, with_solid(mother, [&](auto const& solid) {
                           return solid.passage(ray).distance_out();
                         }));
    if (mother.bvh_size == 0) return nearest;
    Vec3 const inverse{reciprocal(ray.direction.x), reciprocal(ray.direction.y),
                       reciprocal(ray.direction.z)};
    traverse(
        bvh_of(mother), ray.origin,
        [&](Extent const& box) {
          return (box.chord(ray.origin, inverse) & Chord{0, nearest}).lies_ahead();
        },
        [&](std::uint32_t daughter) {
          Placement const& placement = placement_of(mother, daughter + 1);
          Ray const inner = placement.ray_in(ray);
          nearest = min(nearest, with_solid(volumes[placement.volume], [&](auto const& solid) {
                          return solid.passage(inner).distance_in();
                        }));
          return false;
        });
    return nearest;
  }

  /// How far `cross` carries a point past a surface: 0.01 nm, and more where doubles are coarser.
  FLUENCE_FUNCTION static double push_at(Vec3 p) {
    return 1e-9 + 1e-14 * (std::fabs(p.x) + std::fabs(p.y) + std::fabs(p.z));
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

 private:
  template <class Function>
  FLUENCE_FUNCTION double with_solid(Node const& volume, Function function) const {
    if (volume.shape == Shape::box) return function(boxes[volume.solid]);
    if (volume.shape == Shape::cone) return function(cones[volume.solid]);
    if (volume.shape == Shape::trapezoid) return function(trapezoids[volume.solid]);
    return function(spheres[volume.solid]);
  }

  FLUENCE_FUNCTION double height(std::uint32_t volume, Vec3 point) const {
    return with_solid(volumes[volume], [&](auto const& solid) { return solid.height(point); });
  }

  FLUENCE_FUNCTION Span<BvhNode const> bvh_of(Node const& mother) const {
    return bvh_nodes.subspan(mother.first_bvh_node, mother.bvh_size);
  }

  FLUENCE_FUNCTION Placement const& placement_of(Node const& mother, std::uint32_t level) const {
    return placements[mother.first_placement + level - 1];
  }

  /// Removes the topmost level from a path, and returns it.
  FLUENCE_FUNCTION static std::uint32_t take_level(Path& path, Node const& mother) {
    std::uint32_t const level = static_cast<std::uint32_t>(path) & ((1U << mother.path_bits) - 1);
    path >>= mother.path_bits % 32;  // it is under 32; saying so makes the shift cheap
    return level;
  }

  /// The level of the daughter that holds a point, or 0. The level `first` is tried first.
  FLUENCE_FUNCTION std::uint32_t daughter_holding(Node const& mother, Vec3 point,
                                                  std::uint32_t first) const {
    auto const holds = [&](std::uint32_t level) {
      Placement const& placement = placement_of(mother, level);
      return height(placement.volume, placement.point_in(point)) <= 0;
    };
    if (first != 0 && holds(first)) return first;
    std::uint32_t found = 0;
    traverse(
        bvh_of(mother), point, [&](Extent const& box) { return box.contains(point); },
        [&](std::uint32_t daughter) {
          if (daughter + 1 != first && holds(daughter + 1)) found = daughter + 1;
          return found != 0;
        });
    return found;
  }

  FLUENCE_FUNCTION static double reciprocal(double x) {
    return std::fabs(x) > 1e-100 ? 1 / x : 1e100;
  }
};

}  // namespace fluence::transport
