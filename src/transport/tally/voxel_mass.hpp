#pragma once

#include <vector>

#include "transport/geometry/detector.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/tally/mesh.hpp"

namespace fluence::transport {

/// The mass in each voxel of a mesh, in g. There is none outside the world.
///
/// That of a voxel with a surface in it comes from the density along lines through it. It is exact
/// for layers that are parallel to the voxel's faces, and else a quadrature. No seed enters it.
std::vector<double> voxel_masses(Mesh const& mesh, EdgeTable edges, Detector const& detector,
                                 Navigator const& navigator);

}  // namespace fluence::transport
