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

/// `local` is `ray` in the frame of `volume`, and `safety` any lower bound on the safety there.
FLUENCE_FUNCTION Flight fly_straight(Navigator const& navigator, std::uint32_t volume,
                                     Ray const& ray, Ray const& local, double safety,
                                     double length) {
  double const flown = length < safety ? length : navigator.distance(volume, local, length);
  return {{ray.at(flown), ray.direction},
          flown,
          flown < length ? Flight::End::boundary : Flight::End::arrived};
}

/// Follows a helix, looking for boundaries along its chords.
FLUENCE_FUNCTION Flight fly_helix(Navigator const& navigator, Site const& site, Helix const& helix,
                                  Ray const& ray, double safety, double length) {
  constexpr double most_sagitta = 0.25 * units::mm;  // Geant4's "delta chord"
  constexpr double most_miss = 10 * units::nm;       // between a crossing and the true path
  constexpr double least_arc = 1 * units::nm;
  constexpr double most_turn = 64 * 2 * pi;  // in one move; a flat circle has no other limit
  constexpr int most_chords = 16;

  double const curvature = helix.curvature(ray.direction);
  double const longest_arc = min(std::sqrt(8 * most_sagitta / curvature), 1 / curvature);
  Flight flight{ray, 0, Flight::End::paused};
  double bracket = infinity;  // an arc whose chord is known to meet a boundary
  for (int chords = 0; chords < most_chords; ++chords) {
    auto const [position, direction] = flight.ray;
    double const remaining = length - flight.length;
    double const free_arc =
        min(helix.path_within(safety, direction), max(safety, most_turn / helix.turn_rate()));
    double const arc = min(remaining, max(free_arc, min(longest_arc, bracket)));
    Ray const turn = helix.advance(direction, arc);

    if (arc > free_arc) {
      double const span = norm(turn.origin);
      Ray const chord{position, span > 0 ? (1 / span) * turn.origin : direction};
      double const hit =
          navigator.distance(site.volume, navigator.localise(site.path, chord), span);
      if (hit < span) {
        double const hit_arc = arc * hit / span;
        double const miss = 0.5 * curvature * hit_arc * (arc - hit_arc);
        // A chord that leaves at once may cut a surface that the path itself moves away from.
        bool const doubtful = hit_arc < least_arc && arc > 2 * least_arc;
        if (miss > most_miss || doubtful) {
          bracket = doubtful ? 2 * least_arc : hit_arc;
          continue;
        }
        return {{chord.at(hit), helix.advance(direction, hit_arc).direction},
                flight.length + hit_arc,
                Flight::End::boundary};
      }
    }

    flight.ray = {position + turn.origin, turn.direction};
    if (arc == remaining) return {flight.ray, length, Flight::End::arrived};
    flight.length += arc;
    safety = navigator.safety(site.volume, navigator.localise(site.path, flight.ray).origin);
    bracket = 8 * arc;
  }
  return flight;
}

}  // namespace fluence::transport
