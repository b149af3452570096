#pragma once

#include <cstdint>
#include <vector>

#include "core/vec3.hpp"

namespace fluence::radiation {

struct Ordinate {
  Vec3 direction;
  double weight = 0;
};

/// Ordinates with positive weights that sum to 4 pi, symmetric in each coordinate plane. They come
/// in pairs: direction 2p + 1 is the exact negative of direction 2p, and has the same weight.
using Quadrature = std::vector<Ordinate>;

/// `order` is even, from 2 to 16, and gives order * (order + 2) ordinates.
Quadrature level_symmetric(int order);

/// Gauss-Legendre cosines about z times evenly spaced azimuths. The counts are per octant.
Quadrature product_quadrature(int polar, int azimuthal);

/// The mirror image of each ordinate in a plane with this unit normal, to within 1e-10 and with the
/// same weight; empty if any ordinate has none.
std::vector<std::uint32_t> mirror_images(Quadrature const& quadrature, Vec3 normal);

}  // namespace fluence::radiation
