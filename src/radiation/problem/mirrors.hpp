#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Fits the quadrature to the whole mesh's mirrors, once the boundaries have been assigned. All
/// ranks call this together, and the result does not depend on their number.
void fit_quadrature(Problem& problem, parallel::World const& world);

/// A unit normal for each direction that this rank's mirrors face in.
std::vector<Vec3> mirror_normals(Problem const& problem);

/// The planes of the mirrors whose outward normals are wanted; none if there are over 16, as on a
/// curved mirror. All ranks call this together, and get the same.
std::optional<std::vector<Plane>> mirror_planes(Problem const& problem,
                                                parallel::World const& world,
                                                std::function<bool(Vec3 normal)> const& is_wanted);

/// Whether the whole mesh lies behind each plane, and has only mirrors in it. Likewise.
bool are_symmetries(std::vector<Plane> const& planes, Problem const& problem,
                    parallel::World const& world);

}  // namespace fluence::radiation
