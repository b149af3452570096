#include "transport/geometry/geometry.hpp"

#include <fmt/format.h>

#include <bit>

namespace fluence::transport {
namespace {

constexpr std::uint32_t path_capacity = 8 * sizeof(Path);

bool is_rotated(Transform const& transform) {
  return norm(transform.x_axis - Vec3{1, 0, 0}) + norm(transform.y_axis - Vec3{0, 1, 0}) +
             norm(transform.z_axis - Vec3{0, 0, 1}) >
         0;
}

/// A box in the mother's frame that holds a daughter, with a margin for rounding.
Extent placed_extent(Extent const& own, Transform const& transform) {
  Extent extent = Extent::none();
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 const point = transform.point_out({(corner & 1) != 0 ? own.high.x : own.low.x,
                                            (corner & 2) != 0 ? own.high.y : own.low.y,
                                            (corner & 4) != 0 ? own.high.z : own.low.z});
    Vec3 const margin = 0.1 * Navigator::push_at(point) * Vec3{1, 1, 1};
    extent.include(point - margin);
    extent.include(point + margin);
  }
  return extent;
}

}  // namespace

Geometry::Geometry(Detector const& detector) {
  std::vector<std::uint32_t> bits_below;
  std::vector<double> copies_within;
  for (Volume const& volume : detector.volumes) {
    add(volume, detector);
    std::uint32_t deepest = 0;
    double copies = 1;
    for (Daughter const& daughter : volume.daughters) {
      deepest = max(deepest, bits_below.at(daughter.volume));
      copies += copies_within.at(daughter.volume);
    }
    bits_below.push_back(deepest + volumes_.back().path_bits);
    copies_within.push_back(copies);
    if (bits_below.back() > path_capacity) {
      throw InputError(volume.where,
                       fmt::format("volumes nest too deeply in '{}': a path through it takes {} "
                                   "bits, and the limit is {}",
                                   volume.name, bits_below.back(), path_capacity),
                       "remove some levels of the hierarchy");
    }
  }
  placed_volumes_ = copies_within.back();
}

void Geometry::add(Volume const& volume, Detector const& detector) {
  Navigator::Node node;
  node.shape = static_cast<Navigator::Shape>(volume.solid.index());
  std::visit(
      [&]<class Shape>(Shape const& solid) {
        auto& same_shape = std::get<std::vector<Shape>>(solids_);
        node.solid = same_shape.size();
        same_shape.push_back(solid);
      },
      volume.solid);

  node.first_placement = placements_.size();
  node.path_bits = std::bit_width(volume.daughters.size());
  std::vector<Extent> extents;
  for (auto const& [inner, transform] : volume.daughters) {
    placements_.push_back({transform, inner, is_rotated(transform)});
    extents.push_back(placed_extent(extent_of(detector.volumes[inner].solid), transform));
  }

  std::vector<BvhNode> const bvh = build_bvh(extents);
  node.first_bvh_node = bvh_nodes_.size();
  node.bvh_size = bvh.size();
  bvh_nodes_.insert(bvh_nodes_.end(), bvh.begin(), bvh.end());
  volumes_.push_back(node);
}

}  // namespace fluence::transport
