#pragma once

#include <filesystem>
#include <optional>

#include "radiation/mesh/share.hpp"

namespace fluence::radiation {

/// Reads MSH of versions 1 to 4.1, text or binary, whose coordinates are in units of `unit` cm.
/// Zones keep the order of the file. Each rank parses an equal run of the nodes and the elements,
/// and gets its part of the mesh, as from `take_share`. All throw the same InputError.
/// With no `geometry` asked for, a 2D mesh is xy.
std::pair<Mesh, Share> read_gmsh(std::filesystem::path const& file, double unit,
                                 parallel::World const& world, PartitionCosts const& costs = {},
                                 std::optional<Geometry> geometry = {});

/// The same, whole and for this process alone.
inline Mesh read_gmsh(std::filesystem::path const& file, double unit = 1) {
  return read_gmsh(file, unit, parallel::World::alone()).first;
}

}  // namespace fluence::radiation
