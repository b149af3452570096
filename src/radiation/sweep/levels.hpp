#pragma once

#include <vector>

#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {

/// How the zones of a whole mesh feed each other. Every rank finds the same levels from it, so a
/// sweep takes the same order on any number of ranks.
class ZoneGraph {
 public:
  static constexpr FaceId exterior = ~FaceId{0};

  explicit ZoneGraph(Mesh const& mesh);

  /// The same face, as the zone beyond it numbers it.
  FaceId beyond(FaceId face) const { return beyond_[face]; }

  /// Puts each zone one level after the last of its upwind neighbours, but for faces that would
  /// close a cycle.
  std::vector<std::uint32_t> levels(Vec3 direction) const;

 private:
  class Leveller;

  std::vector<FaceId> beyond_;
  std::vector<Vec3> areas_;  ///< outward, and exactly opposite on the two sides
};

}  // namespace fluence::radiation
