#include "radiation/mesh/share.hpp"

#include <numeric>

#include "radiation/mesh/partition.hpp"

namespace fluence::radiation {

Share share_whole(Mesh const& mesh, int rank, int ranks) {
  Share share{rank,
              partition(mesh, ranks),
              std::vector<std::uint32_t>(mesh.zones.size()),
              std::vector<std::uint32_t>(mesh.nodes.size()),
              {mesh.zones.size(), mesh.nodes.size(), corners_in(mesh)}};
  std::iota(share.zone_numbers.begin(), share.zone_numbers.end(), 0);
  std::iota(share.node_numbers.begin(), share.node_numbers.end(), 0);
  return share;
}

}  // namespace fluence::radiation
