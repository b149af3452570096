#pragma once

#include <cstdint>
#include <vector>

#include "core/span.hpp"
#include "exec/bits.hpp"
#include "transport/solid/extent.hpp"

namespace fluence::transport {

/// A node of a bounding-volume hierarchy over n items. The 2n - 1 nodes form a binary heap: they
/// are numbered from 1, node i has children 2i and 2i + 1, and those from n on are leaves.
struct alignas(64) BvhNode {
  Extent extent;
  double split = 0;  ///< the coordinate between its children
  std::uint32_t axis = 0;
  std::uint32_t item = 0;  ///< of a leaf
};

std::vector<BvhNode> build_bvh(std::vector<Extent> const& items);

/// Calls `visit(item)` for the leaves whose boxes are `wanted`, those on the side of `origin`
/// first, until it returns true. A word of bits stands in for the stack.
template <class Node, class Point = Vec3, class Wanted, class Visit>
FLUENCE_FUNCTION void traverse(Span<Node const> nodes, Point origin, Wanted wanted, Visit visit) {
  if (nodes.size == 0) return;
  std::uint32_t number = 1;
  std::uint32_t waiting = 0;  // bit k: the sibling of the k-th ancestor is yet to be seen
  while (true) {
    Node const& node = nodes[number - 1];
    if (wanted(node.extent)) {
      if (2 * number < nodes.size) {
        auto const along = node.axis == 0 ? origin.x : node.axis == 1 ? origin.y : origin.z;
        number = 2 * number + (along > node.split ? 1 : 0);
        waiting = 2 * waiting + 1;
        continue;
      }
      if (visit(node.item)) return;
    }
    if (waiting == 0) return;
    int const levels = exec::trailing_zeros(waiting);
    number = (number >> levels) ^ 1;
    waiting = (waiting >> levels) ^ 1;
  }
}

}  // namespace fluence::transport
