#pragma once

#include <tuple>
#include <vector>

#include "transport/geometry/detector.hpp"
#include "transport/geometry/navigator.hpp"

namespace fluence::transport {

/// A detector's shape, as the flat arrays that a Navigator reads.
class Geometry {
 public:
  /// Throws InputError if the hierarchy is too deep for a Path.
  explicit Geometry(Detector const& detector);

  template <class Place = InPlace>
  Navigator view(Place&& place = {}) const {
    return {place(volumes_),        place(placements_),         place(bvh_nodes_),
            place(solids<Box>()),   place(solids<Trapezoid>()), place(solids<Cone>()),
            place(solids<Sphere>())};
  }

  /// How many volumes there would be if the hierarchy were flattened.
  double placed_volumes() const { return placed_volumes_; }

 private:
  template <class Shape>
  std::vector<Shape> const& solids() const {
    return std::get<std::vector<Shape>>(solids_);
  }

  void add(Volume const& volume, Detector const& detector);

  std::vector<Navigator::Node> volumes_;
  std::vector<Navigator::Placement> placements_;
  std::vector<BvhNode> bvh_nodes_;
  std::tuple<std::vector<Box>, std::vector<Trapezoid>, std::vector<Cone>, std::vector<Sphere>>
      solids_;
  double placed_volumes_ = 0;
};

}  // namespace fluence::transport
