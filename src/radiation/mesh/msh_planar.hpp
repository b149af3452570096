#pragma once

#include "radiation/mesh/msh_contents.hpp"
#include "radiation/mesh/share.hpp"

/// A 2D mesh is checked, mended and shared out as one layer of prisms and hexahedra. All ranks make
/// these calls together.
namespace fluence::radiation::msh {

/// Whether there are surfaces and no volumes, and all their nodes have the same z.
bool is_planar(Contents const& contents, parallel::World const& world);

/// Makes volumes of the surfaces, and surfaces of the curves. Throws InputError for a negative
/// radius.
void extrude(Contents& contents, Geometry geometry, Stream const& stream);

/// Keeps the polygons at the foot of the layer. The nodes' numbers then have gaps.
void flatten(Mesh& mesh, Share& share);

}  // namespace fluence::radiation::msh
