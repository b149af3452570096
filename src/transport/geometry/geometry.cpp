#include "transport/geometry/geometry.hpp"

#include <fmt/format.h>

#include <bit>

namespace fluence::transport {
namespace {

constexpr std::uint32_t path_capacity = 8 * sizeof(Path);

/// The boxes of a volume's daughters, along the axes of a frame with the same origin.
std::vector<Extent> boxes_along(Transform axes, Volume const& volume, Detector const& detector) {
  axes.origin = {};
  Transform const to_mother = axes.inverse();
  std::vector<Extent> boxes;
  boxes.reserve(volume.daughters.size());
  for (Daughter const& daughter : volume.daughters) {
    Extent const own = detector.solid_of(daughter).extent();
    boxes.push_back(own.placed(to_mother.then(daughter.transform)).padded());
  }
  return boxes;
}

/// The chance that a ray meets a box goes with this.
double total_area(std::vector<Extent> const& boxes) {
  double area = 0;
  for (Extent const& box : boxes) {
    auto const [x, y, z] = box.size();
    area += x * y + y * z + z * x;
  }
  return area;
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
      copies += volume.copies_of_each_daughter() * copies_within.at(daughter.volume);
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
  volumes_.back().solid = solids_.add(detector.volumes.back().solid);
  placed_volumes_ = copies_within.back();
}

void Geometry::add(Volume const& volume, Detector const& detector) {
  Hierarchy::Node node;
  node.first_placement = placements_.size();
  node.path_bits = std::bit_width(volume.daughters.size() * volume.copies_of_each_daughter());
  if (volume.row) {
    node.row = rows_.size();
    rows_.push_back(*volume.row);
  }
  for (Daughter const& daughter : volume.daughters) {
    Solid const& solid = detector.solid_of(daughter);
    Transform const& transform = daughter.transform;
    placements_.push_back({daughter.volume, transform.turns(), solids_.add(solid), transform});
    volumes_[daughter.volume].solid = placements_.back().solid;
  }

  std::vector<Extent> extents;
  if (!volume.row) extents = boxes_along({}, volume, detector);
  // The boxes of slanted wires or strips would all overlap, so they turn with a typical one.
  if (std::uint32_t const typical = node.first_placement + extents.size() / 2;
      !extents.empty() && placements_[typical].rotated) {
    std::vector<Extent> turned = boxes_along(placements_[typical].transform, volume, detector);
    if (total_area(turned) < 0.5 * total_area(extents)) {
      extents = std::move(turned);
      node.box_axes = typical;
    }
  }

  std::vector<BvhNode> const bvh = build_bvh(extents);
  node.first_bvh_node = bvh_nodes_.size();
  node.bvh_size = bvh.size();
  for (auto const& [extent, split, axis, item] : bvh) {
    bvh_nodes_.push_back({DaughterBox::around(extent), static_cast<float>(split), axis, item});
  }
  node.grid = grids_.add(bvh_nodes_, node.first_bvh_node);
  volumes_.push_back(node);
}

}  // namespace fluence::transport
