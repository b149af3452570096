#pragma once

#include <utility>

#include "parallel/ranks.hpp"
#include "radiation/mesh/partition.hpp"
#include "radiation/mesh/share.hpp"

/// How the zones of a mesh that no rank has whole get to the ranks that need them. All ranks make
/// these calls together.
namespace fluence::radiation {

/// A zone by itself, as it travels between ranks.
struct ZoneRecord {
  std::uint32_t number = 0;  ///< in the whole mesh
  int owner = 0;
  Shape shape = Shape::hexahedron;
  std::array<std::uint32_t, most_corners> nodes{};  ///< likewise
  std::array<Vec3, most_corners> points{};
  Vec3 site;  ///< as ZoneSite::place

  std::span<std::uint32_t const> corner_nodes() const {
    return std::span(nodes).first(corner_count(shape));
  }
};

/// This rank's run of the zones, when they are divided evenly in order of number.
std::vector<ZoneRecord> block_of(WholeMesh const& whole, parallel::Ranks ranks);

ZoneSite site_of(ZoneRecord const& zone);

/// Takes any of the zones, and returns this rank's own and those that share a node with them, in
/// order of number.
std::vector<ZoneRecord> distribute(std::vector<ZoneRecord> zones, PartitionCosts const& costs,
                                   parallel::World const& world);

/// Makes a rank's mesh of those. It has no neighbours or sets yet.
std::pair<Mesh, Share> assemble(std::vector<ZoneRecord> const& zones, MeshCounts whole, int rank);

}  // namespace fluence::radiation
