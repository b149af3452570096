#pragma once

#include "radiation/diagnostics/ray_segments.hpp"

namespace fluence::radiation {

/// Finds where straight rays cross the prisms, rings or shells that a rank's zones stand for.
class ReducedRays {
 public:
  explicit ReducedRays(Model const& model);

  /// Adds a ray's segments, in any order. Their depths count from `point`.
  void cross(std::uint32_t pixel, Vec3 point, Vec3 direction,
             std::vector<RaySegment>& segments) const;

 private:
  /// A node of a bounding volume hierarchy. Its descendants follow it.
  struct Box {
    Vec3 low{infinity, infinity};
    Vec3 high{-infinity, -infinity};
    std::uint32_t zone = no_zone;  ///< of a leaf
    std::uint32_t count = 1;       ///< of itself and its descendants

    void hold(Vec3 point) {
      low = {min(low.x, point.x), min(low.y, point.y)};
      high = {max(high.x, point.x), max(high.y, point.y)};
    }
  };

  void add_tree(std::span<Box> leaves);

  Model const& model_;
  std::vector<Box> boxes_;
};

}  // namespace fluence::radiation
