#pragma once

#include "transport/tally/layout.hpp"
#include "transport/tally/mesh.hpp"

namespace fluence::transport {

/// The bins of the depth and radius profiles, about one primary's start and first direction. They
/// are those of a cylindrical mesh whose outermost bins have no end.
class Profile {
 public:
  FLUENCE_FUNCTION Profile(Scoring const& scoring, Ray const& axis)
      : mesh_{{axis.origin, from_frame_of(axis.direction, {1, 0, 0}),
               from_frame_of(axis.direction, {0, 1, 0}), axis.direction},
              true,
              {bins_of(scoring.radius), {0, 2 * pi, 1}, bins_of(scoring.depth)}} {}

  /// Calls `visit(depth_bin, radius_bin, share)` for the pieces of a straight step.
  template <class Visit>
  FLUENCE_FUNCTION void share(Vec3 from, Vec3 to, Visit visit) const {
    mesh_.share_by_place(from, to, [&](Vec3 place, double part) {
      visit(bin_at(mesh_.axes[2], place.z), bin_at(mesh_.axes[0], place.x), part);
    });
  }

  /// The distance from a point to the nearest surface between two bins.
  FLUENCE_FUNCTION double safety(Vec3 point) const {
    Vec3 const p = mesh_.frame.point_in(point);
    return min(mesh_.axes[0].gap(std::sqrt(square(p.x) + square(p.y)), 1),
               mesh_.axes[2].gap(p.z, 1));
  }

  /// How much of `length` along a ray lies in the bins in which it starts.
  FLUENCE_FUNCTION double part_in_first_bin(Ray const& ray, double length) const {
    // Bins change one at a time, so 16 bits of each tell a bin from its neighbours.
    return mesh_.part_before_change(ray, length, [&](Vec3 place) {
      return bin_at(mesh_.axes[2], place.z) << 16 ^ bin_at(mesh_.axes[0], place.x);
    });
  }

 private:
  /// A profile that is not asked for has one bin, which is wider than any world.
  FLUENCE_FUNCTION static MeshAxis bins_of(Axis axis) {
    return axis.bins > 0 ? MeshAxis{0, axis.end / axis.bins, axis.bins} : MeshAxis{0, 1e30, 1};
  }

  FLUENCE_FUNCTION static std::uint32_t bin_at(MeshAxis const& axis, double place) {
    return static_cast<std::uint32_t>(clamp<double>(place, 0, axis.bins));
  }

  Mesh mesh_;
};

}  // namespace fluence::transport
