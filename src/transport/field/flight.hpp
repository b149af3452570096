#pragma once

#include "transport/field/propagator.hpp"
#include "transport/geometry/navigator.hpp"

/// Moves a particle within one volume, up to a given length or to a boundary.
namespace fluence::transport {

struct Flight {
  enum class End {
    arrived,   ///< it went the whole length
    boundary,  ///< it stands on a surface, ready for Navigator::cross
    paused,    ///< it stopped short, to limit the work of one step
  };

  Ray ray;  ///< the final position, and the direction there
  double length = 0;
  End end = End::arrived;
  Circling circling = {};
};

/// `local` is `ray` in the frame of its volume, and `safety` any lower bound on the safety there.
template <SolidSet Known>
FLUENCE_FUNCTION Flight fly_straight(NavigatorFor<Known> const& navigator, Ray const& ray,
                                     LocalRay const& local, double safety, double length) {
  double const flown = length < safety ? length : navigator.distance(local, length);
  return {{ray.at(flown), ray.direction},
          flown,
          flown < length ? Flight::End::boundary : Flight::End::arrived};
}

/// The longest arcs of a curved path that a straight line may replace, in tests against boundaries.
struct ArcLimits {
  float radius = 0;  ///< of curvature

  /// An arc that stays within 10 nm of its tangent.
  FLUENCE_FUNCTION float tangent() const {
    return min(std::sqrt(float{2 * 10 * units::nm} * radius), 0.01F * radius);
  }

  /// An arc that stays within 1 um of its chord, and so cannot bulge past a wire or through a foil.
  FLUENCE_FUNCTION float close_chord() const { return chord_within(1 * units::um); }

  /// A longer arc, for a convex volume with no daughters. It stays inside if the middle of its
  /// chord is at least twice the sagitta from the surface.
  FLUENCE_FUNCTION float loose_chord() const { return chord_within(0.25 * units::mm); }

  /// The most that an arc strays from its chord.
  FLUENCE_FUNCTION float sagitta(float arc) const { return arc / (8 * radius) * arc; }

 private:
  FLUENCE_FUNCTION float chord_within(float miss) const {
    return min(std::sqrt(8 * miss * radius), radius);
  }
};

FLUENCE_FUNCTION bool is_convex(Hierarchy const& hierarchy, LocalRay const& local) {
  Hierarchy::Node const& node = hierarchy.volumes[local.volume];
  return Solids::is_polyhedron(local.solid) && node.bvh_size == 0 && !node.has_row();
}

/// Whether an arc within a convex solid may stray outside it. `middle` is that of its chord.
template <SolidSet Known>
FLUENCE_FUNCTION bool may_bulge(SolidsFor<Known> solids, SolidId solid, Vec3 middle,
                                ArcLimits limits, double arc) {
  return arc > limits.close_chord() &&
         -solids.polyhedron_height(solid, middle) < 2 * limits.sagitta(static_cast<float>(arc));
}

/// Where a path leaves a volume.
struct Exit {
  Vec3 point;
  double arc = 0;  ///< 0 if it was not found
};

/// Finds that for a helix in a convex volume by Newton's method, given that it lies about `arc`
/// ahead, and within `longest`. `start` is the propagator's position in the volume's frame.
template <SolidSet Known>
FLUENCE_FUNCTION Exit find_exit(NavigatorFor<Known> const& navigator, Path path,
                                HelixPropagator const& propagator, Vec3 start, ArcLimits limits,
                                double arc, double longest) {
  constexpr int most_iterations = 4;
  for (int i = 0; i < most_iterations; ++i) {
    Ray const piece = propagator.helix().advance(propagator.ray().direction, arc);
    Ray const tangent{propagator.ray().origin + piece.origin, piece.direction};
    LocalRay const local = navigator.localise(path, tangent);
    Chord const chord = navigator.solids().polyhedron_chord(local.solid, local.ray);
    arc += chord.exit;
    if (!(chord.enter < chord.exit && arc > 0 && arc < longest)) break;
    if (std::fabs(chord.exit) > limits.tangent()) continue;
    Vec3 const middle = 0.5 * (start + local.ray.at(chord.exit));
    if (may_bulge(navigator.solids(), local.solid, middle, limits, arc)) break;
    return {tangent.at(chord.exit), arc};
  }
  return {};
}

/// Moves along a curved path in pieces, which `propagator` computes (see propagator.hpp). Within
/// the safety, pieces are as long as the propagator allows. Beyond it each chord is tested against
/// the geometry, but only to show that its arc is clear, since a chord can cut a surface that the
/// path turns away from. A boundary is reached on a piece so short that it is taken along the
/// tangent. So a track always enters a volume heading into it, and never bounces back and forth on
/// a surface.
///
/// `start` is the propagator's ray in the frame of its volume. If it `seeks_grazes`, it takes no
/// chords, and so misses no surface, however slightly the path dips into it.
template <SolidSet Known, class FieldPropagator>
FLUENCE_FUNCTION Flight fly_curved(NavigatorFor<Known> const& navigator, Path path,
                                   FieldPropagator propagator, LocalRay const& start, double safety,
                                   double length, bool seeks_grazes = false) {
  constexpr double most_turn = 8 * 2 * pi;  // in one piece; a flat circle has no other limit
  constexpr int most_tries = 16;

  bool const convex = is_convex(navigator, start);
  double flown = 0;
  double trial = infinity;  // the arc to try next
  int hits = 0;             // how many chords in a row have met a boundary
  // A try that fails shortens the next. It never pauses before one has succeeded, since the next
  // step would only repeat the same tries.
  for (int tries = 0; tries < most_tries || flown == 0; ++tries) {
    auto const [position, direction] = propagator.ray();
    double const remaining = length - flown;
    double arc = min(remaining, propagator.longest());
    ArcLimits limits;
    double safe_arc = safety;
    if (arc > safety) {
      limits = {1 / propagator.curvature()};
      safe_arc = propagator.path_within(safety);
      if (safe_arc > safety) {
        safe_arc = min(safe_arc, max(safety, most_turn / propagator.helix().turn_rate()));
      }
      double const longest_chord = seeks_grazes ? limits.tangent()
                                   : convex     ? limits.loose_chord()
                                                : limits.close_chord();
      arc = min(arc, max(safe_arc, min(longest_chord, trial)));
    }
    bool const tangent = arc > safe_arc && arc <= limits.tangent();
    Ray piece;
    if (!propagator.try_piece(arc, arc > safe_arc, piece)) continue;

    if (arc > safe_arc) {
      if (tangent) piece.origin = arc * direction;
      double const span = tangent ? arc : norm(piece.origin);
      Ray const line{position, tangent ? direction : exec::quotient(1, span) * piece.origin};
      LocalRay const local = navigator.localise(path, line);
      double const hit = navigator.distance(local, span);
      if (hit < span) {
        double const estimate = arc * exec::quotient(hit, span);
        Exit exit = tangent ? Exit{line.at(hit), hit} : Exit{};
        if constexpr (std::is_same_v<FieldPropagator, HelixPropagator>) {
          if (convex && !tangent) {
            exit = find_exit(navigator, path, propagator, local.ray.origin, limits, estimate, arc);
          }
        }
        if (tangent || exit.arc > 0) {
          return {{exit.point, propagator.direction_after(exit.arc)},
                  flown + exit.arc,
                  Flight::End::boundary,
                  propagator.circling(flown, exit.arc)};
        }
        // Aim just short of the boundary, and well short if that keeps failing.
        double const shortest = limits.tangent();
        trial = max(++hits > 2 ? 0.9 * estimate : estimate - shortest / 2, shortest);
        continue;
      }
      if (convex &&
          may_bulge(navigator.solids(), local.solid, local.ray.at(span / 2), limits, arc)) {
        trial = arc / 2;
        hits = 0;
        continue;
      }
    }

    Ray const end{position + piece.origin, piece.direction};
    if (arc == remaining)
      return {end, length, Flight::End::arrived, propagator.circling(flown, arc)};
    flown += arc;
    propagator.move_to(end, arc);
    bool const is_close = hits > 0 && !tangent;
    safety = is_close ? 0 : navigator.safety(navigator.localise(path, end), length - flown);
    trial = is_close ? limits.tangent() : 16 * arc;
    hits = 0;
  }
  return {propagator.ray(), flown, Flight::End::paused, propagator.circling(flown, 0)};
}

}  // namespace fluence::transport
