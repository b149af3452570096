#pragma once

#include "radiation/mesh/corners.hpp"
#include "radiation/problem/problem.hpp"

/// A mesh that is one layer of zones between two parallel mirrors has a solution that is the same
/// all along their normal, so nothing flows that way. Leaving those faces out turns slabs and
/// planes into true one- and two-dimensional problems, with no reflections to iterate on.
namespace fluence::radiation {

/// The unit normals of all such pairs of mirrors.
std::vector<Vec3> invariant_axes(Problem const& problem, parallel::World const& world);

/// Whether both faces of a side are normal to an axis.
bool faces_along(CornerGeometry::Side const& side, Vec3 axis);

}  // namespace fluence::radiation
