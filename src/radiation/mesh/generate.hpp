#pragma once

#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

/// Hexahedra from the origin to `size`, with x varying fastest. Along each axis the widths form a
/// geometric series, whose last is `grading` times its first. The boundaries are x-, x+, ... z+.
/// Throws std::invalid_argument unless there are 1 to most_zones zones, all of positive width.
Mesh make_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading = {1, 1, 1});

/// About `zones` hexahedra that fill a sphere at the origin. The boundary is "outer".
/// Throws std::invalid_argument unless the radius is positive and there are 1 to most_zones zones.
Mesh make_sphere(std::uint32_t zones, double radius);

}  // namespace fluence::radiation
