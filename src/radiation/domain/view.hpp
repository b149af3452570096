#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/vec3.hpp"
#include "radiation/domain/reduced_zone.hpp"

/// One rank's part of the mesh, as kernels see it. All numbers are local to the rank.
namespace fluence::radiation {

/// An outer face of a corner and the inner face opposite it; see CornerGeometry. In a hexahedron,
/// side k of every corner faces along the zone's own axis k. A corner has at least three: those
/// that a reduced geometry lacks have no area.
struct alignas(16) Side {
  Vec3 outer;
  Vec3 inner;

  /// At a corner with three sides, volume times the gradient of a linear function is the sum of
  /// this times `outer` times the function's rise along the edge to `mate`.
  double gradient_weight = 0;

  std::uint32_t across = 0;  ///< the corner beyond `outer`, or the number of corners plus a border
  std::uint32_t mate = 0;    ///< the corner beyond `inner`

  FLUENCE_FUNCTION double area() const { return norm(outer); }
};

inline constexpr std::uint32_t no_cut = ~std::uint32_t{0};

/// An outer face whose upwind zone is not swept first, so that its inflow is lagged. Each side of
/// the face is a cut, and is the way in for one ordinate of the pair and the way out for the other.
struct Cut {
  std::uint32_t side = 0;
  std::uint32_t corner = 0;
  std::uint32_t pair = 0;
  std::uint32_t partner = no_cut;  ///< the other side's, unless another rank has it
};

/// Where a side's outer face lies: on which face of its zone, and at which of that face's nodes, in
/// an order that the zone beyond agrees on.
struct FaceNode {
  static constexpr std::uint32_t per_face = 4;

  std::uint8_t number = 0;

  FLUENCE_FUNCTION std::uint32_t face() const { return number / per_face; }
  FLUENCE_FUNCTION std::uint32_t node() const { return number % per_face; }
};

/// The corner of a hexahedron that has a bit for each axis along which it is the upper, and the
/// reverse.
FLUENCE_FUNCTION std::uint32_t cube_place(std::uint32_t corner) {
  return corner ^ (corner >> 1 & 1);
}

struct alignas(16) Corner {
  double volume = 0;
  std::uint32_t first_side = 0;
  std::uint32_t zone = 0;
};

struct alignas(16) Cell {
  double width = 0;  ///< the volume over the surface
  std::uint32_t first_corner = 0;
  std::uint32_t material = 0;
};

/// An outer face with none of this rank's corners beyond it.
struct Border {
  std::uint32_t corner = 0;
  std::uint32_t side = 0;

  /// For a wall, its boundary condition. For a mirror, its table of reflection.
  std::uint32_t kind = 0;
};

struct DomainView {
  std::uint32_t zone_count = 0;
  std::uint32_t corner_count = 0;

  /// Borders are those shared with other ranks, then the mirrors, the walls that have an albedo,
  /// and the open walls. These count the first kind, the first two, and the first three.
  std::uint32_t shared_count = 0;
  std::uint32_t first_wall = 0;
  std::uint32_t closed_count = 0;

  Span<Cell const> zones;      ///< and one more, where the last one ends
  Span<Corner const> corners;  ///< likewise
  Span<Side const> sides;
  Span<FaceNode const> face_nodes;  ///< of each side
  Span<Border const> borders;
  Span<double const> albedos;             ///< of the walls that have one
  Span<ReducedZone const> reduced_zones;  ///< none in 3D

  /// This spares a load unless there is a pyramid's apex.
  FLUENCE_FUNCTION std::uint32_t first_side(std::uint32_t corner) const {
    return sides.size == 3 * corner_count ? 3 * corner : corners[corner].first_side;
  }

  FLUENCE_FUNCTION Span<Side const> sides_of(std::uint32_t corner) const {
    std::uint32_t const first = corners[corner].first_side;
    return sides.subspan(first, corners[corner + 1].first_side - first);
  }

  /// Those that reflect, whose inflow comes from the sweep before.
  FLUENCE_FUNCTION Span<Border const> lagged_borders() const {
    return borders.subspan(shared_count, closed_count - shared_count);
  }

  /// The share of what leaves through a border of the mesh that comes back.
  FLUENCE_FUNCTION double reflectance(std::uint32_t border) const {
    return border < first_wall ? 1 : border < closed_count ? albedos[border - first_wall] : 0;
  }

  /// Arrays that hold other ranks' values have them after the corners, one for each shared border.
  FLUENCE_FUNCTION std::uint32_t with_ghosts() const { return corner_count + shared_count; }

  FLUENCE_FUNCTION bool is_interior(Side const& side) const { return side.across < with_ghosts(); }
  FLUENCE_FUNCTION std::uint32_t wall_of(Side const& side) const {
    return side.across - corner_count - first_wall;
  }
  FLUENCE_FUNCTION bool is_open(Side const& side) const {
    return side.across >= corner_count + closed_count;
  }
};

}  // namespace fluence::radiation
