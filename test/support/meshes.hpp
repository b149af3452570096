#pragma once

#include <string>

#include "radiation/mesh/mesh.hpp"

namespace fluence::test {

/// What is done to a unit cube, in this order.
struct Distortion {
  double jitter = 0;  ///< of each inner node, in zone widths
  double twist = 0;   ///< radians about z, from bottom to top
  double tilt = 0;    ///< radians about x
};

/// A cube of n^3 hexahedra, or of the shapes that they split into. Its zones are connected.
radiation::Mesh distorted_cube(std::uint32_t n, radiation::Shape shape, Distortion distortion);

/// As MSH 2.2, with no physical groups.
std::string msh_text(radiation::Mesh const& mesh);

}  // namespace fluence::test
