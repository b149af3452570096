#pragma once

#include <memory>

#include "radiation/mesh/share.hpp"

namespace fluence::radiation {

/// A stretch of an axis of a box. Its widths form a geometric series, whose last is `grading` times
/// its first.
struct BoxBlock {
  std::uint32_t zones = 1;
  double end = 0;
  double grading = 1;
};

struct BoxAxis {
  double start = 0;
  std::vector<BoxBlock> blocks;

  double zones() const {
    double sum = 0;
    for (BoxBlock const& block : blocks) sum += block.zones;
    return sum;
  }
};

/// Hexahedra, quadrilaterals or segments with the first axis varying fastest. The axes that the
/// geometry lacks are ignored. The boundaries are x-, x+ and so on, but there is no r- at r = 0.
/// Throws std::invalid_argument unless there are 1 to most_zones zones, all of positive width.
std::unique_ptr<WholeMesh> define_block_box(std::array<BoxAxis, 3> const& axes,
                                            Geometry geometry = Geometry::xyz);

/// The same with one block along each axis, from the origin to `size`.
std::unique_ptr<WholeMesh> define_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading);

/// About `zones` hexahedra that fill a sphere at the origin. The boundary is "outer".
/// Throws std::invalid_argument unless the radius is positive and there are 1 to most_zones zones.
std::unique_ptr<WholeMesh> define_sphere(std::uint32_t zones, double radius);

/// The same, whole and in memory.
inline Mesh make_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading = {1, 1, 1}) {
  return take_share(*define_box(zones, size, grading)).first;
}
inline Mesh make_sphere(std::uint32_t zones, double radius) {
  return take_share(*define_sphere(zones, radius)).first;
}

}  // namespace fluence::radiation
