#pragma once

#include <optional>
#include <vector>

#include "radiation/mesh/share.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {

/// How the zones that a rank holds feed each other.
struct ZoneGraph {
  static constexpr FaceId exterior = ~FaceId{0};

  ZoneGraph(Mesh const& mesh, Share const& held);

  Share const& share;
  std::vector<FaceId> beyond;  ///< each face, as the zone beyond it numbers it
  std::vector<Vec3> areas;     ///< outward, and exactly opposite on the two sides
};

/// Puts each of a rank's zones one level after the last of its upwind neighbours, by Kahn's
/// algorithm, but for faces that would close a cycle.
///
/// When no zone is ready, a path goes upwind from one that waits, always through the face with the
/// most inflow, until it closes a cycle. That is cut where least flows, which is where lagging
/// costs least. Nothing else can open such a cycle, so the order in which they are found changes
/// nothing.
class LevelSorter {
 public:
  /// A face that a zone awaits. The weaker compares lower.
  struct Link {
    double inflow = 0;
    FaceId face = 0;  ///< in the whole mesh

    auto operator<=>(Link const&) const = default;
  };

  /// The upwind path from a zone, as far as the first zone of another rank.
  struct Path {
    Link weakest;
    std::uint32_t end = 0;  ///< that rank's zone, in the whole mesh
  };

  LevelSorter(ZoneGraph const& graph, Vec3 direction);

  /// Goes as far as it can without the levels of other ranks. Returns the zones that it has sorted
  /// and that have a face on another rank.
  std::vector<std::uint32_t> advance();

  /// Takes the level of another rank's zone.
  void learn(std::uint32_t zone, std::uint32_t level);

  /// These two are for cycles that cross ranks.
  Path follow(std::uint32_t zone);
  void cut(FaceId face) { satisfy(face); }

  /// The first of its own zones that still waits, after `advance`.
  std::optional<std::uint32_t> first_waiting() const {
    return first_waiting_ < faces_.size() ? std::optional(first_waiting_) : std::nullopt;
  }

  std::vector<std::uint32_t>& levels() { return levels_; }

 private:
  /// Bits for the faces through which a zone is still held back, or holds back another.
  struct Faces {
    std::uint8_t awaited = 0;
    std::uint8_t feeding = 0;
    bool borders = false;  ///< whether it is the rank's own, with a face on another
  };

  double inflow(FaceId face) const { return -dot(direction_, graph_.areas[face]); }
  void satisfy(FaceId face);
  void release_ready(std::vector<std::uint32_t>& bordering);
  FaceId strongest_awaited(std::uint32_t zone) const;
  std::pair<FaceId, std::uint32_t> walk(std::uint32_t zone);
  Link link(FaceId face) const;

  ZoneGraph const& graph_;
  Vec3 direction_;
  std::vector<Faces> faces_;
  std::vector<std::uint32_t> levels_;
  std::vector<std::uint32_t> ready_;
  std::vector<bool> is_in_path_;
  std::uint32_t first_waiting_ = 0;
};

}  // namespace fluence::radiation
