#pragma once

#include <cstdint>
#include <vector>

#include "core/vec3.hpp"

namespace fluence::radiation {

struct Ordinate {
  Vec3 direction;
  double weight = 0;
};

/// Ordinates with positive weights that sum to 4 pi. They come
/// in pairs: direction 2p + 1 is the exact negative of direction 2p, and has the same weight.
/// In a reduced geometry that is so only along the mesh's axes, and some weights may be 0; see
/// folding.hpp.
using Quadrature = std::vector<Ordinate>;

/// Radians. The rounding of a mesh's coordinates may leave this much between faces of one plane.
inline constexpr double same_angle = 1e-3;

/// `order` is even, from 2 to 16, and gives order * (order + 2) ordinates.
Quadrature level_symmetric(int order);

/// Gauss-Legendre cosines about z times evenly spaced azimuths. The counts are per octant.
Quadrature product_quadrature(int polar, int azimuthal);

/// Keeps a set's cosines about z and their weights, and spaces each one's azimuths evenly: at least
/// as many as before, and a multiple of 2 * sectors. Planes through z that are pi / sectors apart,
/// starting from x = 0 or y = 0, then map the set onto itself.
Quadrature with_sectors(Quadrature const& quadrature, int sectors);

/// The power with which the ordinates carry an isotropic flux through a plane with this unit
/// normal, over its true power. It is at least 2 / 3.
double half_range_ratio(Quadrature const& quadrature, Vec3 normal);

/// The mirror image of each ordinate in a plane with this unit normal, with the same weight; empty
/// if any ordinate has none.
std::vector<std::uint32_t> mirror_images(Quadrature const& quadrature, Vec3 normal,
                                         double tolerance = 1e-10);

}  // namespace fluence::radiation
