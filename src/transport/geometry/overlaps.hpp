#pragma once

#include <optional>

#include "transport/geometry/detector.hpp"

namespace fluence::transport {

struct OverlapSearch {
  /// For each daughter, and each pair whose boxes meet. By default 1000, or fewer in a detector
  /// where that would take more than a few seconds.
  std::optional<std::uint64_t> rays;
  double tolerance = 10 * units::nm;  ///< anything shallower is rounding
};

/// Two daughters that share some space, or one that sticks out of its mother.
struct Overlap {
  std::uint32_t mother = 0;
  std::uint32_t daughter = 0;  ///< an index in the mother's daughters, as is `sibling`
  std::optional<std::uint32_t> sibling;
  double depth = 0;  ///< the greatest seen; the true one is no less
  Vec3 point;        ///< where that was, in the world, in one copy of the mother
};

struct Overlaps {
  std::vector<Overlap> found;  ///< the deepest first
  std::uint64_t rays = 0;      ///< as used
};

/// Looks at each logical volume once, however often it is placed. What it finds is real, but
/// sampling can miss a small overlap.
Overlaps find_overlaps(Detector const& detector, OverlapSearch const& search);

/// A line for each of the deepest, and their count.
std::string describe(Overlaps const& overlaps, Detector const& detector);

}  // namespace fluence::transport
