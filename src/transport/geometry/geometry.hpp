#pragma once

#include <vector>

#include "transport/geometry/detector.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/solid/table.hpp"

namespace fluence::transport {

/// A detector's shape, as the flat arrays that a navigator reads.
class Geometry {
 public:
  /// Throws InputError if the hierarchy is too deep for a Path.
  explicit Geometry(Detector const& detector);

  template <class Place = InPlace>
  Navigator view(Place&& place = {}) const {
    return {{place(volumes_), place(placements_), place(rows_), place(bvh_nodes_),
             grids_.view(place), place(solids_.lines()), volumes_.back().solid}};
  }

  SolidSet solid_set() const { return solids_.solid_set(); }

  /// How many volumes there would be if the hierarchy were flattened.
  double placed_volumes() const { return placed_volumes_; }

 private:
  void add(Volume const& volume, Detector const& detector);

  std::vector<Hierarchy::Node> volumes_;
  std::vector<Hierarchy::Placement> placements_;
  std::vector<Row> rows_;
  std::vector<DaughterNode> bvh_nodes_;
  DaughterGrids grids_;
  SolidTable solids_;
  double placed_volumes_ = 0;
};

}  // namespace fluence::transport
