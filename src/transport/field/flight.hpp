#pragma once

#include "transport/field/helix.hpp"
#include "transport/geometry/navigator.hpp"

/// Moves a particle within one volume, up to a given length or to a boundary.
namespace fluence::transport {

struct Flight {
  enum class End {
    arrived,   ///< it went the whole length
    boundary,  ///< it stands on a surface, ready for Navigator::cross
    paused,    ///< it has done enough work for one step
  };

  Ray ray;  ///< the final position, and the direction there
  double length = 0;
  End end = End::arrived;
};

/// `local` is `ray` in the frame of its volume, and `safety` any lower bound on the safety there.
template <Repertoire Known>
FLUENCE_FUNCTION Flight fly_straight(NavigatorFor<Known> const& navigator, Ray const& ray,
                                     LocalRay const& local, double safety, double length) {
  double const flown = length < safety ? length : navigator.distance(local, length);
  return {{ray.at(flown), ray.direction},
          flown,
          flown < length ? Flight::End::boundary : Flight::End::arrived};
}

/// Follows a helix. Chords only show that an arc is clear, since a chord can cut a surface that the
/// path turns away from. A boundary is met on a piece so short that it is taken along the tangent,
/// so a track always enters a volume heading into it, and never dithers on a surface.
template <Repertoire Known>
FLUENCE_FUNCTION Flight fly_helix(NavigatorFor<Known> const& navigator, Site const& site,
                                  Helix const& helix, Ray const& ray, double safety,
                                  double length) {
  constexpr double most_sagitta = 0.25 * units::mm;  // of a chord: Geant4's "delta chord"
  constexpr double most_miss = 10 * units::nm;       // between a tangent and the path
  constexpr double most_turn = 8 * 2 * pi;  // in one piece; a flat circle has no other limit
  constexpr int most_pieces = 16;

  double const radius = 1 / helix.curvature(ray.direction);
  double const longest_chord = min(std::sqrt(8 * most_sagitta * radius), radius);
  double const longest_tangent = min(std::sqrt(2 * most_miss * radius), 0.01 * radius);
  Flight flight{ray, 0, Flight::End::paused};
  double trial = infinity;  // the arc to try next
  bool closing_in = false;  // whether the last chord met a boundary
  for (int pieces = 0; pieces < most_pieces; ++pieces) {
    auto const [position, direction] = flight.ray;
    double const remaining = length - flight.length;
    double const safe_arc =
        min(helix.path_within(safety, direction), max(safety, most_turn / helix.turn_rate()));
    double const arc = min(remaining, max(safe_arc, min(longest_chord, trial)));
    bool const tangent = arc > safe_arc && arc <= longest_tangent;
    Ray turn = helix.advance(direction, arc);

    if (arc > safe_arc) {
      if (tangent) turn.origin = arc * direction;
      double const span = tangent ? arc : norm(turn.origin);
      Ray const line{position, tangent ? direction : (1 / span) * turn.origin};
      double const hit = navigator.distance(navigator.localise(site.path, line), span);
      if (hit < span && tangent) {
        return {{line.at(hit), helix.advance(direction, hit).direction},
                flight.length + hit,
                Flight::End::boundary};
      }
      if (hit < span) {  // aim just short of the boundary, and well short if that has failed
        double const estimate = arc * hit / span;
        trial = max(closing_in ? 0.9 * estimate : estimate - longest_tangent / 2, longest_tangent);
        closing_in = true;
        continue;
      }
    }

    flight.ray = {position + turn.origin, turn.direction};
    if (arc == remaining) return {flight.ray, length, Flight::End::arrived};
    flight.length += arc;
    safety = navigator.safety(navigator.localise(site.path, flight.ray));
    trial = closing_in && !tangent ? longest_tangent : 16 * arc;
    closing_in = false;
  }
  return flight;
}

}  // namespace fluence::transport
