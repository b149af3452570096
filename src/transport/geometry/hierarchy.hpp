#pragma once

#include "transport/geometry/daughter_grid.hpp"
#include "transport/geometry/row.hpp"
#include "transport/solid/packed.hpp"

namespace fluence::transport {

/// Identifies one placed copy of a volume, as a touchable's history does in Geant4: it packs the
/// daughter chosen at each level, from the world down, starting at the low bits. A level takes as
/// many bits as its mother needs, and holds the daughter's index plus 1, or in a Row the copy's.
using Path = Uint128;

/// The levels of a path that take its first so many bits.
FLUENCE_FUNCTION Path first_levels(Path path, std::uint32_t bits) {
  return bits < 8 * sizeof(Path) ? path & ~(~Path{0} << bits) : path;
}

/// Where in the detector a point is.
struct NavigationState {
  static constexpr std::uint32_t outside = ~std::uint32_t{0};

  Path path = 0;
  std::uint32_t volume = outside;

  FLUENCE_FUNCTION bool in_world() const { return volume != outside; }

  FLUENCE_FUNCTION bool is(NavigationState const& other) const {
    return path == other.path && volume == other.volume;
  }
};

/// A ray in the frame of a placed volume.
struct LocalRay {
  Ray ray;
  std::uint32_t volume = 0;
  SolidId solid{};  ///< of this copy
};

/// A detector's volumes, as kernels see them. Each logical volume is stored once, with its
/// daughters.
struct Hierarchy {
  /// A logical volume.
  struct alignas(32) Node {
    static constexpr std::uint32_t no_row = ~std::uint32_t{0};
    static constexpr std::uint32_t own_axes = ~std::uint32_t{0};

    std::uint32_t first_placement = 0;  ///< its Volume::daughters follow in order
    std::uint32_t path_bits = 0;
    std::uint32_t row = no_row;
    std::uint32_t grid = 0;  ///< its root
    std::uint32_t first_bvh_node = 0;
    std::uint32_t bvh_size = 0;
    SolidId solid{};  ///< of one of its placements

    /// The placement along whose axes the boxes of its BVH and its grid lie.
    std::uint32_t box_axes = own_axes;

    FLUENCE_FUNCTION bool has_row() const { return row != no_row; }
  };

  /// All but its rotation comes first, where two loads fetch it.
  struct alignas(16) Placement {
    std::uint32_t volume : 31 = 0;
    std::uint32_t rotated : 1 = 0;
    SolidId solid{};
    Transform transform;

    FLUENCE_FUNCTION Vec3 point_in(Vec3 point) const {
      return rotated ? transform.point_in(point) : point - transform.origin;
    }

    FLUENCE_FUNCTION Ray ray_in(Ray const& ray) const {
      if (!rotated) return {ray.origin - transform.origin, ray.direction};
      return {transform.point_in(ray.origin), transform.direction_in(ray.direction)};
    }
  };

  Span<Node const> volumes;  ///< the world is last
  Span<Placement const> placements;
  Span<Row const> rows;
  Span<DaughterNode const> bvh_nodes;
  GridView grids;
  Span<SolidLine const> solid_lines;
  SolidId world_solid{};

  FLUENCE_FUNCTION std::uint32_t world() const { return volumes.size - 1; }

  /// The part of the detector in which a volume is the world.
  Hierarchy within(std::uint32_t volume) const {
    Hierarchy part = *this;
    part.volumes.size = volume + 1;
    part.world_solid = volumes[volume].solid;
    return part;
  }

  /// Calls `visit(placement, copy)` for each level of a path, from the top, with an index in
  /// `placements` and the number from 0 of the copy in its row.
  template <class Visit>
  FLUENCE_FUNCTION void descend(Path path, Visit visit) const {
    for (std::uint32_t volume = world(); path != 0;) {
      Node const& mother = volumes[volume];
      std::uint32_t const index = take_level(path, mother) - 1;
      std::uint32_t const placement = mother.first_placement + (mother.has_row() ? 0 : index);
      visit(placement, mother.has_row() ? index : 0);
      volume = placements[placement].volume;
    }
  }

  /// A global ray, in the frame of a placed volume.
  FLUENCE_FUNCTION LocalRay localise(Path path, Ray const& ray) const {
    LocalRay local = in_world(ray);
    while (path != 0) localise_next(path, local);
    return local;
  }

  FLUENCE_FUNCTION LocalRay in_world(Ray const& ray) const { return {ray, world(), world_solid}; }

  /// Removes the topmost level from a path, and takes a ray down into that daughter.
  FLUENCE_FUNCTION void localise_next(Path& path, LocalRay& local) const {
    Node const mother = volumes[local.volume];
    std::uint32_t const level = take_level(path, mother);
    Placement const& placement = placement_of(mother, level);
    local.ray.origin = shifted(mother, level, local.ray.origin);
    local = {placement.ray_in(local.ray), placement.volume, placement.solid};
  }

  /// A point or a direction in a mother's frame, along the axes of its daughters' boxes.
  FLUENCE_FUNCTION Vec3 along_boxes(Node const& mother, Vec3 vector) const {
    if (mother.box_axes == Node::own_axes) return vector;
    return placements[mother.box_axes].transform.direction_in(vector);
  }

  FLUENCE_FUNCTION Span<DaughterNode const> bvh_of(Node const& mother) const {
    return bvh_nodes.subspan(mother.first_bvh_node, mother.bvh_size);
  }

  FLUENCE_FUNCTION Placement const& placement_of(Node const& mother, std::uint32_t level) const {
    return placements[mother.first_placement + (mother.has_row() ? 0 : level - 1)];
  }

  /// If the mother has a Row, translates a point by the offset from the copy `level` to the first.
  FLUENCE_FUNCTION Vec3 shifted(Node const& mother, std::uint32_t level, Vec3 point) const {
    return mother.has_row() ? point - rows[mother.row].offset(level - 1) : point;
  }

  /// Removes the topmost level from a path, and returns it.
  FLUENCE_FUNCTION static std::uint32_t take_level(Path& path, Node const& mother) {
    std::uint32_t const level = static_cast<std::uint32_t>(path) & ((1U << mother.path_bits) - 1);
    path >>= mother.path_bits % 32;  // it is under 32; saying so makes the shift cheap
    return level;
  }
};

}  // namespace fluence::transport
