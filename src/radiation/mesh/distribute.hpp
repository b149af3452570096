#pragma once

#include <utility>

#include "parallel/ranks.hpp"
#include "radiation/mesh/partition.hpp"
#include "radiation/mesh/share.hpp"

/// How the zones of a mesh that no rank has whole get to the ranks that need them. All ranks make
/// these calls together.
namespace fluence::radiation {

/// The element of a mesh file that a zone came from.
struct ZoneOrigin {
  std::uint64_t tag = 0;
  std::uint64_t position = 0;  ///< in the file
  std::int64_t entity = 0;
  std::array<std::uint64_t, most_corners> node_tags{};
  bool is_curved = false;
  bool is_reversed = false;  ///< whether it was inside out
  bool is_repeat = false;    ///< whether this record only puts the zone in another entity
};

/// A zone by itself, as it travels between ranks.
struct ZoneRecord {
  std::uint32_t number = 0;  ///< in the whole mesh
  int owner = 0;
  Shape shape = Shape::hexahedron;
  std::array<std::uint32_t, most_corners> nodes{};  ///< likewise
  std::array<Vec3, most_corners> points{};
  Vec3 site;  ///< as ZoneSite::place
  ZoneOrigin origin = {};

  std::span<std::uint32_t const> corner_nodes() const {
    return std::span(nodes).first(corner_count(shape));
  }
};

/// This rank's run of the zones, when they are divided evenly in order of number.
std::vector<ZoneRecord> block_of(WholeMesh const& whole, parallel::Ranks ranks);

ZoneSite site_of(ZoneRecord const& zone);

/// Takes any of the zones, and returns this rank's own.
std::vector<ZoneRecord> send_to_owners(std::vector<ZoneRecord> zones, PartitionCosts const& costs,
                                       parallel::World const& world);

/// A rank's own zones and those that share a node with them, in order of number.
std::vector<ZoneRecord> with_ghosts(std::vector<ZoneRecord> own, parallel::World const& world);

/// Adds to such a list, and keeps its order.
void add_zones(std::vector<ZoneRecord> const& more, std::vector<ZoneRecord>& zones);

/// Makes a rank's mesh of such a list. It has no neighbours or sets yet, and its share no counts.
std::pair<Mesh, Share> assemble(std::vector<ZoneRecord> const& zones, int rank);

}  // namespace fluence::radiation
