#pragma once

#include "parallel/world.hpp"
#include "radiation/acceleration/multigrid/network.hpp"
#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// Numbers that a rank sends and receives in one exchange.
struct MessagePattern {
  std::vector<parallel::Neighbour> to;
  std::vector<std::uint32_t> picks;  ///< the places of those that it sends
  std::vector<parallel::Neighbour> from;
};

/// How the values of a level's nodes, or of its edges, are added into the next level's.
struct LevelTransfer {
  std::vector<std::uint32_t> places;    ///< in the next level, or `nowhere`
  MessagePattern messages;              ///< for those whose place is on another rank
  std::vector<std::uint32_t> arrivals;  ///< the places of those that are received
};

/// A rank's part of one level of the multigrid hierarchy.
struct HierarchyLevel {
  Network network;

  /// If not, the level only hands its nodes over to the ranks that own them in the next.
  bool is_smoothed = true;

  MessagePattern halo;  ///< fills the ghosts of a smoothed level
  LevelTransfer nodes;
  LevelTransfer edges;
  std::vector<float> edge_factors;  ///< by which conductances are scaled in that transfer, if any
};

/// Ranks whose parts of a level have become small hand them to the first of every so many, until
/// one rank has the whole level. So the levels grow with the logarithm of the ranks.
/// A GPU takes less time over many more nodes than it would over the messages of one more level.
constexpr int ranks_merged_at_once(bool is_gpu) { return is_gpu ? 64 : 16; }
inline constexpr std::uint32_t largest_merged_part = 512;  ///< in nodes

/// Coarsens the network of a rank's vertices, whose ghosts are those of the shared borders, until
/// no edges are left. All ranks call this together, and get as many levels.
std::vector<HierarchyLevel> build_hierarchy(Network finest, Domain const& domain,
                                            parallel::World const& world);

}  // namespace fluence::radiation
