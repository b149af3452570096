#pragma once

#include "transport/field/flight.hpp"
#include "transport/physics/interaction.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/track.hpp"
#include "transport/stepping/track_columns.hpp"

namespace fluence::transport {

/// What became of a track in one step.
struct Step {
  /// Only the offload gives the last three: to a track that is too late, to one that goes back to
  /// the host, and to one that does so for a nuclear reaction.
  enum class Fate : std::uint8_t {
    alive,
    stopped,
    escaped,
    looping,
    stuck,
    lost,
    late,
    returned,
    reacts
  };

  /// What chose its length, unless an interaction or a boundary came first.
  enum class Limit : std::uint8_t { loss, scattering, step_limit, energy_cut };

  Fate fate = Fate::alive;
  Process process = Process::none;  ///< the interaction that is now due
  double length = 0;                ///< the true path of a charged track
  double deposit = 0;
  bool is_photon_flight = false;  ///< unlike the species, a constant in each kernel
  Limit limit = Limit::loss;
  Vec3 flight_end = {};  ///< exactly on any boundary, beyond which the track is then pushed
  float safety = 0;      ///< at the end, if that is to go in the Slot
};

/// A step or an interaction that is over, as the pool's client sees it.
struct FinishedStep {
  std::uint32_t slot;
  Track const& before;
  Track const& after;  ///< with no energy, if an interaction absorbed it
  Step const& step;
  TrackExtras const& extras;            ///< as they were before
  double end_time;                      ///< 0 if the pool keeps no times
  Process interaction = Process::none;  ///< if it is one; it then has no length

  /// The true path of a charged track, or the straight flight of a photon.
  FLUENCE_FUNCTION double length() const {
    return is_charged(before.particle.species) ? step.length
                                               : norm(after.position - before.position);
  }
};

/// Puts a track at the end of its flight, and into the next volume if it reached one.
template <SolidSet Known>
FLUENCE_FUNCTION Step::Fate finish_flight(NavigatorFor<Known> const& navigator,
                                          Flight const& flight, Track& track) {
  constexpr int most_stalls = 200;
  track.position = flight.ray.origin;
  track.particle.direction = flight.ray.direction;
  Vec3 const end = flight.ray.origin;
  if (!(std::fabs(end.x + end.y + end.z + flight.length) < infinity)) return Step::Fate::lost;
  bool const stalled = flight.end != Flight::End::arrived && flight.length < 0.1 * units::nm;
  track.stalls = stalled ? track.stalls + 1 : 0;
  if (flight.end == Flight::End::boundary) {
    track.nav = navigator.cross(track.nav, track.position, track.particle.direction);
    if (!track.nav.in_world()) return Step::Fate::escaped;
  }
  return track.stalls > most_stalls ? Step::Fate::stuck : Step::Fate::alive;
}

/// The length of a number of mean free paths.
FLUENCE_FUNCTION double length_of(double free_paths, double cross_section) {
  return cross_section > 0 ? free_paths / cross_section : infinity;
}

}  // namespace fluence::transport
