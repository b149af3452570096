#pragma once

#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

/// The part that owns each zone. Parts have nearly equal numbers of corners, none is empty unless
/// there are fewer zones than parts, and every call gives the same answer.
std::vector<int> partition(Mesh const& mesh, int parts);

}  // namespace fluence::radiation
