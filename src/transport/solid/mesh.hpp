#pragma once

#include <vector>

#include "transport/solid/triangle.hpp"

namespace fluence::transport {

/// Makes facets meet exactly, so that each edge is run along as often one way as the other. It
/// mends what CAD programs leave: corners that differ by rounding, corners on the edges of other
/// facets, and repeated facets. Throws std::invalid_argument if the surface is still open.
std::vector<Triangle> close_mesh(std::vector<Triangle> const& facets);

}  // namespace fluence::transport
