#pragma once

#include "radiation/mesh/mesh.hpp"

/// Other ways in which mesh generators describe the zones that Mesh holds.
namespace fluence::radiation {

/// Lists the nodes as in a mirror, which changes the sign of the volume.
void reverse(Zone& zone);

/// The simpler shape that a zone with repeated nodes has, such as the prism of a hexahedron with
/// one face collapsed to an edge. Any other zone comes back as it is.
Zone uncollapsed(Zone const& zone);

double shortest_edge(Mesh const& mesh);

/// For each node, the one that stands for all that are within `tolerance` of it.
std::vector<std::uint32_t> find_coincident(std::vector<Vec3> const& nodes, double tolerance);

}  // namespace fluence::radiation
