#pragma once

#include <cstdint>

#include "transport/solid/transform.hpp"

namespace fluence::transport {

/// Equal bins of one coordinate.
struct MeshAxis {
  double start = 0;
  double width = 1;
  std::uint32_t bins = 1;

  FLUENCE_FUNCTION double edge(double index) const { return start + index * width; }

  /// The number of the bin that holds a value, which may be beyond either end.
  FLUENCE_FUNCTION double place(double value) const { return std::floor((value - start) / width); }

  /// How far a value is from the nearest edge, leaving out those before `first_edge`.
  FLUENCE_FUNCTION double gap(double value, double first_edge = 0) const {
    return std::fabs(value - edge(clamp<double>(place(value + width / 2), first_edge, bins)));
  }

  /// How far a value is beyond either end; negative between them.
  FLUENCE_FUNCTION double beyond(double value) const {
    return max(start - value, value - edge(bins));
  }
};

/// Voxels along x, y and z; or along r, phi and z.
struct Mesh {
  Transform frame;
  bool cylindrical = false;
  MeshAxis axes[3];

  /// Calls `visit(place, share)` for the pieces of a straight step, with each one's share of its
  /// length. A place has the bin along each axis, which may be beyond the mesh. A step that has no
  /// length lies wholly at its point.
  template <class Visit>
  FLUENCE_FUNCTION void share_by_place(Vec3 from, Vec3 to, Visit visit) const {
    cut(frame.point_in(from), frame.direction_in(to - from),
        [&](Vec3 place, double begin, double end) {
          visit(place, end - begin);
          return true;
        });
  }

  /// Calls `visit(voxel, share)` for those pieces that lie in the mesh.
  template <class Visit>
  FLUENCE_FUNCTION void share(Vec3 from, Vec3 to, Visit visit) const {
    share_by_place(from, to, [&](Vec3 place, double part) {
      if (holds(place)) visit(voxel_at(place), part);
    });
  }

  FLUENCE_FUNCTION std::uint32_t voxel_at(Vec3 place) const {
    return static_cast<std::uint32_t>((place.x * axes[1].bins + place.y) * axes[2].bins + place.z);
  }

  /// A distance within which a point meets no face of a voxel.
  FLUENCE_FUNCTION double safety(Vec3 point) const {
    Vec3 const p = frame.point_in(point);
    double const first = cylindrical ? std::sqrt(square(p.x) + square(p.y)) : p.x;
    double outside = max(axes[0].beyond(first), axes[2].beyond(p.z));
    if (!cylindrical) outside = max(outside, axes[1].beyond(p.y));
    if (outside > 0) return outside;
    bool const has_core = cylindrical && axes[0].start == 0;  // the axis is no face
    double const inside = min(axes[0].gap(first, has_core ? 1 : 0), axes[2].gap(p.z));
    if (!cylindrical) return min(inside, axes[1].gap(p.y));
    return axes[1].bins > 1 ? min(inside, first * std::sin(axes[1].gap(azimuth(p)))) : inside;
  }

  /// How much of `length` along a ray lies before the first place whose `label` differs.
  template <class Label>
  FLUENCE_FUNCTION double part_before_change(Ray const& ray, double length, Label label) const {
    double part = 0;
    std::uint32_t first = 0;
    cut(frame.point_in(ray.origin), length * frame.direction_in(ray.direction),
        [&](Vec3 place, double from, double to) {
          if (from == 0) first = label(place);
          if (label(place) != first) return false;
          part = to;
          return true;
        });
    return part;
  }

  /// All that lies outside the mesh counts as one voxel here.
  FLUENCE_FUNCTION double part_in_first_voxel(Ray const& ray, double length) const {
    return part_before_change(ray, length, [&](Vec3 place) {
      return holds(place) ? voxel_at(place) : ~std::uint32_t{0};
    });
  }

  double size() const { return 1.0 * axes[0].bins * axes[1].bins * axes[2].bins; }

  double volume_of(std::uint32_t voxel) const {
    std::uint32_t const ring = voxel / (axes[1].bins * axes[2].bins);
    double const product = axes[0].width * axes[1].width * axes[2].width;
    return cylindrical ? axes[0].edge(ring + 0.5) * product : product;
  }

 private:
  /// Cuts a line in the mesh's frame wherever it may change voxel. It calls `visit(place, begin,
  /// end)` for the pieces, with the fractions of the line at their ends, until that returns false.
  template <class Visit>
  FLUENCE_FUNCTION void cut(Vec3 start, Vec3 span, Visit visit) const {
    for (double done = 0; done < 1;) {
      double const next = next_cut(start, span, done);
      if (!visit(places(start + 0.5 * (done + next) * span), done, next)) return;
      done = next;
    }
  }

  FLUENCE_FUNCTION bool holds(Vec3 place) const {
    return min(min(place.x, place.y), place.z) >= 0 && place.x < axes[0].bins &&
           place.y < axes[1].bins && place.z < axes[2].bins;
  }

  FLUENCE_FUNCTION static double azimuth(Vec3 p) {
    double const phi = std::atan2(p.y, p.x);
    return phi < 0 ? phi + 2 * pi : phi;
  }

  FLUENCE_FUNCTION Vec3 places(Vec3 p) const {
    if (!cylindrical) return {axes[0].place(p.x), axes[1].place(p.y), axes[2].place(p.z)};
    double const sector = axes[1].bins > 1 ? min(axes[1].place(azimuth(p)), axes[1].bins - 1.0) : 0;
    return {axes[0].place(std::sqrt(square(p.x) + square(p.y))), sector, axes[2].place(p.z)};
  }

  /// The first fraction of the step beyond `done` at which it may change voxel, or 1. A needless
  /// cut does no harm, so this tries the two nearest edges on each side, whatever the rounding.
  FLUENCE_FUNCTION double next_cut(Vec3 start, Vec3 span, double done) const {
    double next = 1;
    auto const cut_at = [&](double fraction) {
      if (fraction > done && fraction < next) next = fraction;
    };
    auto const cut_plane = [&](double gap, double slope) {
      if (slope != 0) cut_at(gap / slope);
    };
    Vec3 const here = places(start + done * span);
    for (int offset = -1; offset <= 2; ++offset) {
      auto const edge = [&](MeshAxis const& axis, double place) {
        return axis.edge(clamp(place, 0.0, axis.bins - 1.0) + offset);
      };
      cut_plane(edge(axes[2], here.z) - start.z, span.z);
      if (!cylindrical) {
        cut_plane(edge(axes[0], here.x) - start.x, span.x);
        cut_plane(edge(axes[1], here.y) - start.y, span.y);
        continue;
      }
      Chord const chord = within_radius(start, span, edge(axes[0], here.x));
      cut_at(chord.enter);
      cut_at(chord.exit);
      if (axes[1].bins == 1) continue;
      double const phi = edge(axes[1], here.y);
      Vec3 const normal{-std::sin(phi), std::cos(phi), 0};
      cut_plane(-dot(normal, start), dot(normal, span));
    }
    return next;
  }

  FLUENCE_FUNCTION static Chord within_radius(Vec3 start, Vec3 span, double radius) {
    double const rate = square(span.x) + square(span.y);
    double const spare = rate * square(radius) - square(start.x * span.y - start.y * span.x);
    if (spare <= 0) return Chord::none();
    double const nearest = -(start.x * span.x + start.y * span.y);
    return {(nearest - std::sqrt(spare)) / rate, (nearest + std::sqrt(spare)) / rate};
  }
};

}  // namespace fluence::transport
