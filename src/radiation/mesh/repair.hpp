#pragma once

#include "radiation/mesh/mesh.hpp"

/// Other ways in which mesh generators describe the zones that Mesh holds.
namespace fluence::radiation {

/// Lists the nodes as in a mirror, which changes the sign of the volume.
void reverse(Zone& zone);

/// The simpler shape that a zone with repeated nodes has, such as the prism of a hexahedron with
/// one face collapsed to an edge. Any other zone comes back as it is.
Zone uncollapsed(Zone const& zone);

/// Makes one node of those that are within a millionth of the shortest edge of each other. The
/// zones must be connected again.
void merge_coincident_nodes(Mesh& mesh);

}  // namespace fluence::radiation
