#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/mesh/corners.hpp"

/// The parts of a Domain that depend on where the nodes are. They are found as it is built, and
/// again whenever a host code moves the nodes.
namespace fluence::radiation {

/// A zone's geometry, with each corner's sides in the order that a Domain has them.
ZoneGeometry ordered_geometry_of(Mesh const& mesh, Zone const& zone);

/// Whether a side faces along one of the domain's invariant axes, and so has no area there.
bool is_left_out(Domain const& domain, CornerGeometry::Side const& side);

/// Sets the volumes, the areas and the width of one of the domain's zones from such a geometry.
void measure_zone(Mesh const& mesh, ZoneGeometry const& geometry, std::uint32_t z, Domain& domain);

/// Once all zones are measured: finds the mirrors' tables, the walls' ratios, any reduced zones and
/// the escape depth. All ranks call this together.
void measure_whole(Problem const& problem, parallel::World const& world, Domain& domain);

/// For each shared border.
std::vector<GhostCorner> measure_ghosts(Mesh const& mesh, Domain const& domain);

}  // namespace fluence::radiation
