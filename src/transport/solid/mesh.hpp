#pragma once

#include <string>
#include <vector>

#include "transport/solid/triangle.hpp"

namespace fluence::transport {

struct ClosedMesh {
  std::vector<Triangle> facets;
  std::string guesses;  ///< the repairs that a user should hear of, if any
};

/// Makes a mesh watertight, so that its facets traverse each edge equally often in both directions.
/// It mends what CAD programs leave: vertices that differ by rounding, T-junctions, and repeated
/// facets. If that is not enough, it flips facets that face the wrong way and patches holes. Throws
/// std::invalid_argument if the shape would then be uncertain.
ClosedMesh close_mesh(std::vector<Triangle> const& facets);

}  // namespace fluence::transport
