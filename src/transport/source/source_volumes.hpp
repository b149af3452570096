#pragma once

#include "transport/geometry/navigator.hpp"
#include "transport/source/beam.hpp"

namespace fluence::transport {

/// One way down the hierarchy towards the volumes that a source fills: a placement that is such a
/// volume, or that holds some. Its chance goes as the bounding boxes of all the copies it leads to.
struct VolumeBranch {
  Transform transform;
  Row row;                      ///< of one copy, unless the placement is replicated
  std::uint32_t level = 0;      ///< of its first copy, as in a Path; 0 for the world
  std::uint32_t path_bits = 0;  ///< of its mother
  Slice next = {};              ///< the branches within it; none if it is the volume to fill
  Extent box = {};              ///< then, around its solid
  double share_before = 0;
};

/// Finds the starting points that depend on the detector. It tries points until the navigator puts
/// one in a wanted volume, so daughters and overlaps are left out just as tracks see them.
struct SourceVolumes {
  Hierarchy hierarchy;
  Span<VolumeBranch const> branches;
  Span<std::uint32_t const> confining;  ///< a rising list of volumes for each confined shape

  /// Draws a point, and says whether it is to be kept.
  template <SolidSet Known>
  FLUENCE_FUNCTION bool try_point(Beam const& beam, Rng& rng, SourcePoint& point) const {
    Path path = 0;
    bool const is_confined = beam.confining.count > 0;
    point = is_confined ? beam.sample_point(rng) : sample_boxes(beam.branches, rng, path);
    NavigationState const nav = NavigatorFor<Known>{hierarchy}.locate(point.position);
    if (!is_confined) return nav.in_world() && nav.path == path;
    auto const wanted = [&](std::uint32_t i) { return confining[beam.confining.first + i]; };
    return wanted(last_not_above(nav.volume, beam.confining.count, wanted)) == nav.volume;
  }

  /// The input is refused unless enough of the tries succeed, so this ends.
  template <SolidSet Known>
  FLUENCE_OUTLINED static SourcePoint find_point(SourceVolumes volumes, Beam const& beam, Rng rng) {
    SourcePoint point;
    while (!volumes.try_point<Known>(beam, rng, point)) continue;
    return point;
  }

 private:
  /// A point in the bounding box of one copy of a wanted volume. It sets `path` to that copy's.
  FLUENCE_FUNCTION SourcePoint sample_boxes(Slice choices, Rng& rng, Path& path) const {
    Transform frame;
    for (std::uint32_t shift = 0;;) {
      VolumeBranch const& branch = pick(choices.of(branches), rng);
      auto const copy = static_cast<std::uint32_t>(rng.uniform() * branch.row.count);
      path |= Path{branch.level + copy} << shift;
      shift += branch.path_bits;
      Transform const& inner = branch.transform;
      frame = {frame.origin + turn_out(frame, inner.origin + branch.row.offset(copy)),
               turn_out(frame, inner.x_axis), turn_out(frame, inner.y_axis),
               turn_out(frame, inner.z_axis)};
      choices = branch.next;
      if (choices.count > 0) continue;
      Extent const& box = branch.box;
      Vec3 const local{interpolate(box.low.x, box.high.x, rng.uniform()),
                       interpolate(box.low.y, box.high.y, rng.uniform()),
                       interpolate(box.low.z, box.high.z, rng.uniform())};
      return {frame.origin + turn_out(frame, local)};
    }
  }

  /// Placements are rigid, so this undoes Transform::direction_in.
  FLUENCE_FUNCTION static Vec3 turn_out(Transform const& frame, Vec3 v) {
    return v.x * frame.x_axis + v.y * frame.y_axis + v.z * frame.z_axis;
  }
};

}  // namespace fluence::transport
