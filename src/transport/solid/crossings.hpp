#pragma once

#include "transport/solid/extent.hpp"

/// Finds `run` (see kinds.hpp) for solids that are given by their faces. A point is inside if the
/// signed crossings ahead of it do not sum to zero. So the sign of a run is always consistent with
/// its length, whichever way the faces are wound. A shape need only make sure that a crossing on an
/// edge is counted once.
namespace fluence::transport {

/// Counts a ray's crossings of a closed surface beyond some distance, and finds the first.
struct Crossings {
  double after = 0;
  double tolerance = 0;  ///< crossings this close together count as one place
  double first = infinity;
  int at_first = 0;
  int in_all = 0;

  /// `sense` is 1 for one way through the surface and -1 for the other.
  FLUENCE_FUNCTION void add(double distance, int sense) {
    if (!(distance > after)) return;
    in_all += sense;
    if (distance + tolerance_at(distance) < first) {
      first = distance;
      at_first = sense;
    } else if (distance <= first + tolerance_at(first)) {
      at_first += sense;
    }
  }

  /// Whether the ray comes near enough to a box, given the reciprocals of its direction.
  FLUENCE_FUNCTION bool may_lie_in(Extent const& box, Vec3 origin, Vec3 inverse) const {
    Vec3 const margin{tolerance, tolerance, tolerance};
    Chord const chord = Extent{box.low - margin, box.high + margin}.chord(origin, inverse);
    return max(chord.enter, after) <= chord.exit;
  }

  FLUENCE_FUNCTION double tolerance_at(double distance) const {
    return tolerance + 1e-15 * distance;
  }
};

/// The distance from `origin` at which a ray first enters or leaves beyond `start`, negative if it
/// is inside at `start`. `count(crossings)` adds all of its crossings. Those that change nothing
/// are passed over: a grazed corner, a wall of no thickness, a face inside another shell.
template <class Count>
FLUENCE_FUNCTION double run_by_crossings(Vec3 origin, double start, Count const& count) {
  bool inside = false;
  for (double after = start;;) {
    Crossings crossings{after, 0.1 * push_at(origin)};
    count(crossings);
    if (after == start) inside = crossings.in_all != 0;
    double const sign = inside ? -1 : 1;
    if (inside != (crossings.in_all != 0)) return sign * after;
    if (crossings.first == infinity || inside != (crossings.in_all != crossings.at_first)) {
      return sign * crossings.first;
    }
    after = crossings.first + crossings.tolerance_at(crossings.first);
  }
}

}  // namespace fluence::transport
