#pragma once

#include <span>

#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {

/// Finds the faces near a zone. It is a binary tree of boxes that are turned to suit their faces:
/// round thin, slanting faces, boxes along the axes would all overlap.
class FaceTree {
 public:
  /// Each face counts as reaching `margin` times its width beyond itself. There must be a face.
  FaceTree(Mesh const& mesh, std::vector<FaceId> const& faces, double margin);

  /// Appends every face that meets the convex hull of `points`, and some that are only near it.
  /// Returns the number of boxes tested.
  std::uint32_t find(std::span<Vec3 const> points, std::vector<FaceId>& found) const {
    return find_below(0, points, found);
  }

 private:
  /// The points whose projections on `axis` are from `low` to `high`.
  struct Slab {
    Vec3 axis;
    double low = 0;
    double high = 0;
  };

  struct Box {
    std::array<Slab, 3> slabs;
    std::uint32_t begin = 0;  ///< its run of `items_`
    std::uint32_t end = 0;
    std::uint32_t second_child = 0;  ///< 0 in a leaf; the first child is the next box
  };

  struct Item {
    FaceId face = 0;
    Vec3 centre;
    double reach = 0;
  };

  void build(Mesh const& mesh, std::uint32_t begin, std::uint32_t end);
  std::uint32_t find_below(std::uint32_t box, std::span<Vec3 const> points,
                           std::vector<FaceId>& found) const;

  std::vector<Item> items_;
  std::vector<Box> boxes_;
};

}  // namespace fluence::radiation
