#pragma once

#include <string>
#include <vector>

#include "transport/solid/triangle.hpp"

namespace fluence::transport {

struct ClosedMesh {
  std::vector<Triangle> facets;
  std::string guesses;  ///< the repairs that a user should hear of, if any
};

/// Makes facets meet exactly, so that each edge is run along as often one way as the other. It
/// mends what CAD programs leave: corners that differ by rounding, corners on the edges of other
/// facets, and repeated facets. If that is not enough, it turns facets that face the wrong way and
/// patches holes. Throws std::invalid_argument if the shape would then be in doubt.
ClosedMesh close_mesh(std::vector<Triangle> const& facets);

}  // namespace fluence::transport
