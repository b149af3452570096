#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/vec3.hpp"

/// One rank's part of the mesh, as kernels see it. All numbers are local to the rank.
namespace fluence::radiation {

/// An outer face of a corner and the inner face opposite it; see CornerGeometry. In a hexahedron,
/// side k of every corner faces along the zone's own axis k.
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

  /// For an open border, its boundary condition. For a reflecting one, its table of mirror images,
  /// or `diffuse`.
  std::uint32_t kind = 0;

  static constexpr std::uint32_t diffuse = ~std::uint32_t{0};
};

struct DomainView {
  std::uint32_t zone_count = 0;
  std::uint32_t corner_count = 0;

  /// Borders are those shared with other ranks, then those that reflect, then the open ones. The
  /// inflow through the first two kinds is lagged: it comes from the sweep before.
  std::uint32_t shared_count = 0;
  std::uint32_t lagged_count = 0;

  Span<Cell const> zones;      ///< and one more, where the last one ends
  Span<Corner const> corners;  ///< likewise
  Span<Side const> sides;
  Span<Border const> borders;

  FLUENCE_FUNCTION Span<Side const> sides_of(std::uint32_t corner) const {
    std::uint32_t const first = corners[corner].first_side;
    return sides.subspan(first, corners[corner + 1].first_side - first);
  }

  /// The borders that have ports.
  FLUENCE_FUNCTION Span<Border const> lagged_borders() const {
    return borders.subspan(0, lagged_count);
  }

  /// Arrays that hold other ranks' values have them after the corners, one for each shared border.
  FLUENCE_FUNCTION std::uint32_t with_ghosts() const { return corner_count + shared_count; }

  FLUENCE_FUNCTION bool is_interior(Side const& side) const { return side.across < with_ghosts(); }
  FLUENCE_FUNCTION bool is_open(Side const& side) const {
    return side.across >= corner_count + lagged_count;
  }
};

}  // namespace fluence::radiation
