#pragma once

#include "transport/tally/layout.hpp"
#include "transport/tally/mesh.hpp"

namespace fluence::transport {

/// The bins of the depth and radius profiles, about one primary's start and first direction. They
/// are those of a cylindrical mesh whose outermost bins have no end.
class Profile {
 public:
  struct Bins {
    std::uint32_t depth = 0;
    std::uint32_t radius = 0;
  };

  FLUENCE_FUNCTION Profile(Scoring const& scoring, Ray const& axis, EdgeTable table)
      : mesh_{{axis.origin, from_frame_of(axis.direction, {1, 0, 0}),
               from_frame_of(axis.direction, {0, 1, 0}), axis.direction},
              true,
              {scoring.radius.spacing, {0, 2 * pi, 1}, scoring.depth.spacing}},
        table_(table) {}

  FLUENCE_FUNCTION Bins bins_at(Vec3 point) const { return bins_of(mesh_.place_of(point, table_)); }

  /// Calls `visit(bins, part)` for the pieces of a straight step.
  template <class Visit>
  FLUENCE_FUNCTION void share(Vec3 from, Vec3 to, Visit visit) const {
    mesh_.share_by_place(from, to, table_,
                         [&](Mesh::Place place, StepPart part) { visit(bins_of(place), part); });
  }

  /// The distance from a point to the nearest surface between two bins.
  FLUENCE_FUNCTION double safety(Vec3 point) const {
    Vec3 const p = mesh_.frame.point_in(point);
    auto const gap = [&](MeshAxis const& axis, double value) {
      return axis.gap(value, axis.bin(value, table_), table_, 1);
    };
    return min(gap(mesh_.axes[0], Mesh::radius_of(p)), gap(mesh_.axes[2], p.z));
  }

  /// How much of `length` along a ray lies in the bins in which it starts.
  FLUENCE_FUNCTION double part_in_first_bin(Ray const& ray, double length) const {
    // Bins change one at a time, so their sum tells a place from its neighbours.
    return mesh_.part_before_change(ray, length, table_, [&](Mesh::Place place) {
      return bins_of(place).depth + bins_of(place).radius;
    });
  }

 private:
  FLUENCE_FUNCTION static Bins bins_of(Mesh::Place place) {
    return {static_cast<std::uint32_t>(max(place.w, 0)),
            static_cast<std::uint32_t>(max(place.u, 0))};
  }

  Mesh mesh_;
  EdgeTable table_;
};

}  // namespace fluence::transport
