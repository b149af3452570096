#pragma once

#include <algorithm>
#include <utility>

#include "radiation/mesh/partition.hpp"
#include "radiation/mesh/whole.hpp"

namespace fluence::radiation {

/// How the mesh that a rank holds lies in the whole one. It has the rank's own zones and all that
/// touch them. Zones and nodes keep their order, so that two ranks sort what they share alike.
struct Share {
  int rank = 0;
  std::vector<int> owners = {};                  ///< the rank of each zone that is held
  std::vector<std::uint32_t> zone_numbers = {};  ///< in the whole mesh
  std::vector<std::uint32_t> node_numbers = {};
  MeshCounts whole;
  std::vector<Vec3> sites = {};  ///< by which the zones were divided among the ranks

  bool owns(std::size_t zone) const { return owners[zone] == rank; }

  /// Where a zone of the whole mesh is among those held, if it is.
  std::uint32_t place_of(std::uint32_t number) const {
    return std::ranges::lower_bound(zone_numbers, number) - zone_numbers.begin();
  }
  bool owns_number(std::uint32_t number) const {
    return std::ranges::binary_search(zone_numbers, number) && owns(place_of(number));
  }
};

/// The mesh that one rank holds, which may be empty. Its boundaries have only the rank's own faces.
/// All ranks call this together, and each asks `whole` for an equal run of its zones.
std::pair<Mesh, Share> take_share(WholeMesh const& whole,
                                  parallel::World const& world = parallel::World::alone(),
                                  PartitionCosts const& costs = {});

}  // namespace fluence::radiation
