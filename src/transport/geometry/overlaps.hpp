#pragma once

#include <optional>

#include "transport/geometry/detector.hpp"

namespace fluence::transport {

struct OverlapSearch {
  /// The random rays through each daughter, and through each pair whose bounding boxes overlap. By
  /// default 1000, or fewer in a detector where that would take more than a few seconds.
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

/// Checks each logical volume once, however often it is placed. Every overlap that it reports is
/// real, but sampling can miss a small one.
Overlaps find_overlaps(Detector const& detector, OverlapSearch const& search);

/// A report for the user: their number, and a line for each of the deepest.
std::string describe(Overlaps const& overlaps, Detector const& detector);

}  // namespace fluence::transport
