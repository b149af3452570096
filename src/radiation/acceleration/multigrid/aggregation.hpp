#pragma once

#include "radiation/acceleration/multigrid/network.hpp"

namespace fluence::radiation {

/// Groups of a rank's own nodes, each of which is one node of the next coarser level.
struct Aggregates {
  std::vector<std::uint32_t> of_node;  ///< `nowhere` for a node with no edges
  std::uint32_t count = 0;
};

/// Groups well connected nodes by three rounds of pairing (Napov and Notay, SIAM J. Sci. Comput. 34
/// (2012) A1079). An even grid gives blocks of 2 x 2 x 2. Aggregates do not reach across a jump in
/// opacity, and in stretched zones they follow the short edges.
Aggregates aggregate(Network const& network);

}  // namespace fluence::radiation
