#pragma once

#include <cstdint>

#include "exec/hints.hpp"
#include "transport/solid/transform.hpp"
#include "transport/tally/mesh_axis.hpp"
#include "transport/tally/step_part.hpp"

namespace fluence::transport {

/// Voxels along x, y and z; or along r, phi and z. Sectors of phi fill a whole turn, and if there
/// are several, none is wider than half a turn.
struct Mesh {
  static constexpr std::uint32_t outside = ~std::uint32_t{0};

  /// The bin along each axis, which may be beyond the mesh.
  struct Place {
    int u = 0;
    int v = 0;
    int w = 0;
  };

  Transform frame;
  bool cylindrical = false;
  MeshAxis axes[3];
  std::uint32_t first_sector = 0;  ///< the cosine and sine of each edge of phi, in the EdgeTable

  /// The flat index of a voxel in C order, or `outside`.
  FLUENCE_FUNCTION std::uint32_t voxel_at(Place place) const {
    if (!axes[0].holds(place.u) || !axes[1].holds(place.v) || !axes[2].holds(place.w)) {
      return outside;
    }
    return (place.u * axes[1].bins + place.v) * axes[2].bins + place.w;
  }

  FLUENCE_FUNCTION Place place_of(Vec3 point, EdgeTable table) const {
    return locate(frame.point_in(point), {}, table);
  }

  /// Calls `visit(place, part)` for the pieces of a straight step. A step that has no length lies
  /// wholly at its point.
  template <class Visit>
  FLUENCE_FUNCTION void share_by_place(Vec3 from, Vec3 to, EdgeTable table, Visit visit) const {
    Line const line{frame.point_in(from), frame.direction_in(to - from)};
    Place place = locate(line.start, line.span, table);
    for (double done = 0; done < 1;) {
      Exit const exit = exit_from(place, line, done, table);
      if (exit.fraction > done) visit(place, StepPart{done, exit.fraction});
      done = max(done, exit.fraction);
      place = exit.next;
    }
  }

  /// Calls `visit(voxel, part)` for those pieces that lie in the mesh.
  template <class Visit>
  FLUENCE_FUNCTION void share(Vec3 from, Vec3 to, EdgeTable table, Visit visit) const {
    share_by_place(from, to, table, [&](Place place, StepPart part) {
      if (std::uint32_t const voxel = voxel_at(place); voxel != outside) visit(voxel, part);
    });
  }

  /// A distance within which a point meets no face of a voxel.
  FLUENCE_FUNCTION double safety(Vec3 point, EdgeTable table) const {
    Vec3 const p = frame.point_in(point);
    double beyond = 0;         // the most by which it is outside the mesh along any axis
    double inside = infinity;  // the least gap to a face along the others
    auto const measure = [&](MeshAxis const& axis, double value, int lowest) {
      int const bin = axis.bin(value, table);
      double const gap = axis.gap(value, bin, table, lowest);
      inside = min(inside, gap);
      if (!axis.holds(bin)) beyond = max(beyond, gap);
    };
    bool const has_core = cylindrical && axes[0].start == 0;  // the axis is no face
    measure(axes[0], cylindrical ? radius_of(p) : p.x, has_core ? 1 : 0);
    measure(axes[2], p.z, 0);
    if (!cylindrical) {
      measure(axes[1], p.y, 0);
    } else if (axes[1].bins > 1) {
      int const sector = sector_of(p, table);
      inside = min(inside, min(std::fabs(past_edge(sector, p, table)),
                               std::fabs(past_edge(sector + 1, p, table))));
    }
    return beyond > 0 ? beyond : inside;
  }

  /// How much of `length` along a ray lies before the first place whose `label` differs.
  template <class Label>
  FLUENCE_FUNCTION double part_before_change(Ray const& ray, double length, EdgeTable table,
                                             Label label) const {
    Line const line{frame.point_in(ray.origin), length * frame.direction_in(ray.direction)};
    Place place = locate(line.start, line.span, table);
    for (double done = 0;;) {
      Exit const exit = exit_from(place, line, done, table);
      done = max(done, exit.fraction);
      if (done == 1 || (done > 0 && label(exit.next) != label(place))) return done;
      place = exit.next;
    }
  }

  /// All that lies outside the mesh counts as one voxel here.
  FLUENCE_FUNCTION double part_in_first_voxel(Ray const& ray, double length,
                                              EdgeTable table) const {
    return part_before_change(ray, length, table, [&](Place place) { return voxel_at(place); });
  }

  FLUENCE_FUNCTION static double radius_of(Vec3 p) { return std::sqrt(dot_xy(p, p)); }

  double size() const { return 1.0 * axes[0].bins * axes[1].bins * axes[2].bins; }

  double volume_of(std::uint32_t voxel, EdgeTable table) const {
    int const row = voxel / axes[2].bins;
    int const ring = row / axes[1].count();
    double const product = axes[0].width_of(ring, table) *
                           axes[1].width_of(row % axes[1].count(), table) *
                           axes[2].width_of(voxel % axes[2].bins, table);
    return cylindrical ? axes[0].at(ring + 0.5, table) * product : product;
  }

 private:
  /// In the mesh's frame, from `start` at the fraction 0 to `start + span` at 1.
  struct Line {
    Vec3 start;
    Vec3 span;
  };

  /// Where a line leaves a bin of one axis, and for which.
  struct Crossing {
    double fraction = infinity;
    int next = 0;
  };

  struct Exit {
    double fraction = 1;
    Place next;
  };

  FLUENCE_FUNCTION static double dot_xy(Vec3 a, Vec3 b) {
    return multiply_add(a.x, b.x, a.y * b.y);
  }

  /// A point on a cylinder's axis is in the sector that it is `heading` for.
  FLUENCE_FUNCTION Place locate(Vec3 p, Vec3 heading, EdgeTable table) const {
    Place place{axes[0].bin(cylindrical ? radius_of(p) : p.x, table), 0, axes[2].bin(p.z, table)};
    if (!cylindrical) {
      place.v = axes[1].bin(p.y, table);
    } else if (axes[1].bins > 1) {
      place.v = sector_of(p.x == 0 && p.y == 0 ? heading : p, table);
    }
    return place;
  }

  /// How far a point is from the plane of an edge of phi, on the side of greater phi.
  FLUENCE_FUNCTION double past_edge(int edge, Vec3 p, EdgeTable table) const {
    return table[first_sector + 2 * edge] * p.y - table[first_sector + 2 * edge + 1] * p.x;
  }

  FLUENCE_FUNCTION int sector_after(int sector, bool anticlockwise) const {
    int const last = axes[1].count() - 1;
    if (anticlockwise) return sector == last ? 0 : sector + 1;
    return sector == 0 ? last : sector - 1;
  }

  /// An angle in single precision is quick, and out by one sector at most. The planes settle it.
  FLUENCE_FUNCTION int sector_of(Vec3 p, EdgeTable table) const {
    double const phi = ::atan2f(static_cast<float>(p.y), static_cast<float>(p.x));
    int const guess =
        clamp(axes[1].bin(phi < 0 ? phi + 2 * pi : phi, table), 0, axes[1].count() - 1);
    if (past_edge(guess, p, table) < 0) return sector_after(guess, false);
    return past_edge(guess + 1, p, table) > 0 ? sector_after(guess, true) : guess;
  }

  /// Where a line leaves a place that it has reached at the fraction `done`, or its end. Rounding
  /// may put that a little before `done`. The next place is found by counting and not by locating
  /// a point, so a walk from place to place always ends.
  FLUENCE_FUNCTION Exit exit_from(Place place, Line const& line, double done,
                                  EdgeTable table) const {
    auto const& [start, span] = line;
    Crossing const u = cylindrical ? leave_ring(place.u, line, done, table)
                                   : leave_slab(axes[0], place.u, start.x, span.x, table);
    Crossing const v = cylindrical ? leave_sector(place.v, line, table)
                                   : leave_slab(axes[1], place.v, start.y, span.y, table);
    Crossing const w = leave_slab(axes[2], place.w, start.z, span.z, table);
    Exit exit{1, place};
    if (u.fraction < exit.fraction) exit = {u.fraction, {u.next, place.v, place.w}};
    if (v.fraction < exit.fraction) exit = {v.fraction, {place.u, v.next, place.w}};
    if (w.fraction < exit.fraction) exit = {w.fraction, {place.u, place.v, w.next}};
    return exit;
  }

  FLUENCE_FUNCTION static Crossing leave_slab(MeshAxis const& axis, int bin, double start,
                                              double span, EdgeTable table) {
    int const edge = span > 0 ? bin + 1 : bin;
    if (span == 0 || edge < 0 || edge > axis.count()) return {};
    return {exec::quotient(axis.edge(edge, table) - start, span), span > 0 ? bin + 1 : bin - 1};
  }

  /// A line goes inward until it is nearest to the axis, and then outward.
  FLUENCE_FUNCTION Crossing leave_ring(int ring, Line const& line, double done,
                                       EdgeTable table) const {
    auto const& [start, span] = line;
    double const rate = dot_xy(span, span);
    if (rate == 0) return {};
    double const inverse = exec::quotient(1, rate);
    double const nearest = -dot_xy(start, span) * inverse;
    double const least_squared = square(start.x * span.y - start.y * span.x) * inverse;
    auto const spare = [&](int edge) { return square(axes[0].edge(edge, table)) - least_squared; };
    bool const inward = done < nearest && ring >= 0 && spare(ring) > 0;
    if (!inward && ring == axes[0].count()) return {};
    double const half_chord = std::sqrt(max(spare(inward ? ring : ring + 1), 0.0) * inverse);
    return inward ? Crossing{nearest - half_chord, ring - 1}
                  : Crossing{nearest + half_chord, ring + 1};
  }

  /// Along a line, phi only rises or only falls.
  FLUENCE_FUNCTION Crossing leave_sector(int sector, Line const& line, EdgeTable table) const {
    if (axes[1].bins == 1) return {};
    auto const& [start, span] = line;
    bool const anticlockwise = start.x * span.y >= start.y * span.x;
    int const edge = anticlockwise ? sector + 1 : sector;
    double const slope = past_edge(edge, span, table);
    if (anticlockwise ? !(slope > 0) : !(slope < 0)) return {};
    return {exec::quotient(-past_edge(edge, start, table), slope),
            sector_after(sector, anticlockwise)};
  }
};

}  // namespace fluence::transport
