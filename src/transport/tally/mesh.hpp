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
};

/// Voxels along x, y and z; or along r, phi and z.
struct Mesh {
  Transform frame;
  bool cylindrical = false;
  MeshAxis axes[3];

  /// Calls `visit(voxel, share)` for the pieces of a straight step, with each one's share of its
  /// length. A step that has none lies wholly in the voxel of its point.
  template <class Visit>
  FLUENCE_FUNCTION void share(Vec3 from, Vec3 to, Visit visit) const {
    Vec3 const start = frame.point_in(from);
    Vec3 const span = frame.direction_in(to - from);
    for (double done = 0; done < 1;) {
      double const next = next_cut(start, span, done);
      Vec3 const middle = places(start + 0.5 * (done + next) * span);
      if (holds(axes[0], middle.x) && holds(axes[1], middle.y) && holds(axes[2], middle.z)) {
        double const voxel = (middle.x * axes[1].bins + middle.y) * axes[2].bins + middle.z;
        visit(static_cast<std::uint32_t>(voxel), next - done);
      }
      done = next;
    }
  }

  double size() const { return 1.0 * axes[0].bins * axes[1].bins * axes[2].bins; }

  double volume_of(std::uint32_t voxel) const {
    std::uint32_t const ring = voxel / (axes[1].bins * axes[2].bins);
    double const product = axes[0].width * axes[1].width * axes[2].width;
    return cylindrical ? axes[0].edge(ring + 0.5) * product : product;
  }

 private:
  FLUENCE_FUNCTION static bool holds(MeshAxis const& axis, double place) {
    return place >= 0 && place < axis.bins;
  }

  FLUENCE_FUNCTION Vec3 places(Vec3 p) const {
    if (!cylindrical) return {axes[0].place(p.x), axes[1].place(p.y), axes[2].place(p.z)};
    double sector = 0;
    if (axes[1].bins > 1) {
      double const phi = std::atan2(p.y, p.x);
      sector = min(axes[1].place(phi < 0 ? phi + 2 * pi : phi), axes[1].bins - 1.0);
    }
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
