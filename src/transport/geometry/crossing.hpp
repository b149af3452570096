#pragma once

#include "transport/geometry/navigator.hpp"

namespace fluence::transport {

/// The last level of a path.
struct PathEnd {
  /// An index in Hierarchy::placements, or their number for the world.
  std::uint32_t placement = 0;
  std::uint32_t mother = NavigationState::outside;
  std::uint32_t bits = 0;  ///< that the whole path takes

  FLUENCE_FUNCTION static PathEnd of(Hierarchy const& hierarchy, Path path) {
    PathEnd end{hierarchy.placements.size};
    std::uint32_t volume = hierarchy.world();
    hierarchy.descend(path, [&](std::uint32_t index, std::uint32_t /*copy*/) {
      end = {index, volume, end.bits + hierarchy.volumes[volume].path_bits};
      volume = hierarchy.placements[index].volume;
    });
    return end;
  }
};

/// The path of the solid whose surface a track crossed between two places: the daughter that it
/// entered, or else the volume that it left. `bits` are those of the path before.
FLUENCE_FUNCTION Path crossed_solid(Hierarchy const& hierarchy, NavigationState const& before,
                                    std::uint32_t bits, Path after) {
  if (first_levels(after, bits) != before.path) return before.path;
  return first_levels(after, bits + hierarchy.volumes[before.volume].path_bits);
}

/// The outward normal of a placed solid at a point on it, both in the world's frame. It is the
/// gradient of the solid's height, by differences, so every shape has one. Its error is about 1e-7.
template <SolidSet Known>
FLUENCE_FUNCTION Vec3 outward_normal(NavigatorFor<Known> const& navigator, Path path, Vec3 point) {
  Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // the world's, in the solid's frame
  SolidId solid = navigator.world_solid;
  for (std::uint32_t volume = navigator.world(); path != 0;) {
    Hierarchy::Node const mother = navigator.volumes[volume];
    std::uint32_t const level = Hierarchy::take_level(path, mother);
    Hierarchy::Placement const& placement = navigator.placement_of(mother, level);
    point = placement.point_in(navigator.shifted(mother, level, point));
    if (placement.rotated) {
      for (Vec3& axis : axes) axis = placement.transform.direction_in(axis);
    }
    volume = placement.volume;
    solid = placement.solid;
  }
  double const step =
      0.1 * units::nm + 1e-9 * (std::fabs(point.x) + std::fabs(point.y) + std::fabs(point.z));
  // One loop takes the point and its three neighbours in turn, so that a kernel has one copy of
  // every shape's height. Each turn shifts the axes and the heights along by one.
  Vec3 offset;
  Vec3 heights;
  double here = 0;
#ifdef FLUENCE_ON_GPU
#pragma unroll 1
#endif
  for (int turn = 0; turn < 4; ++turn) {
    here = heights.x;
    heights = {heights.y, heights.z,
               navigator.solids().height(solid, multiply_add(step, offset, point))};
    offset = axes[0];
    axes[0] = axes[1];
    axes[1] = axes[2];
  }
  return unit(heights - Vec3{here, here, here});
}

}  // namespace fluence::transport
