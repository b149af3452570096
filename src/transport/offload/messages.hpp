#pragma once

#include <cstdint>
#include <vector>

#include "transport/stepping/step.hpp"

/// What goes to and comes from the offload service, in cm, MeV and ns, in the world's frame.
namespace fluence::transport::offload {

/// The state of a particle at one place.
struct Point {
  Vec3 position;
  Vec3 direction;
  double energy = 0;  ///< kinetic
  double time = 0;
};

/// A track that the host hands over.
struct Handover {
  Point point;
  /// With the problem's seed, this alone decides the random numbers of the track and all that it
  /// makes. Tracks should differ in it, within an event and between events.
  std::uint64_t key = 0;
  std::uint32_t ancestor = 0;  ///< any number; what comes back of the track carries it
  Species species = Species::photon;
  double weight = 1;  ///< it needs Settings::weights
};

/// What ended a step. The first four are those of Step::Limit.
enum class StepEnd : std::uint8_t {
  loss,
  scattering,
  step_limit,
  energy_cut,
  boundary,
  interaction,
  at_rest,   ///< an interaction of a stopped track, which is a step of no length
  reaction,  ///< a nuclear one, which is left to the host
  none,      ///< the track has taken no step
};

/// One entry in the history of a track.
///
/// A *log* lists the families of a sub-event's tracks, in the order of submission: a `birth` for
/// the track, and then its family. A family is the track's own records, in order, and then the
/// families of its secondaries, from the last to the first. That is the order in which Geant4
/// tracks them.
struct alignas(16) Record {
  enum class Kind : std::uint8_t {
    birth,    ///< of a submitted track, or of a secondary whose parent's step has no record
    product,  ///< a secondary of the `step` before it
    entry,    ///< where the next `step` starts, if the one before that has no record
    step,     ///< its end, after any interaction; it starts at the track's last point in the log
    end,      ///< like an `entry`, for a track with a `fate` other than to stop
    cell,     ///< never in a log: a step that a table of cells could not take
  };

  Point point = {};  ///< exactly on any boundary that a step reached
  Path path = 0;     ///< of the placed volume there, or beyond that boundary; see Service::levels
  double deposit = 0;
  double length = 0;  ///< the true path of a step; or the track's so far, for an `entry` or `end`
  float weight = 1;   ///< of a secondary, over that of its parent

  /// For a `birth` or `product`, the records in its family. For an `entry` or `end`, the steps that
  /// the track has taken. For a `cell`, its volume.
  std::uint32_t number = 0;
  Kind kind = Kind::birth;
  Species species = Species::photon;
  Species parent_species = Species::photon;  ///< of a secondary
  Process process = Process::none;  ///< the interaction that ended the step, or made the secondary
  StepEnd step_end = StepEnd::none;
  Step::Fate fate = Step::Fate::alive;

  FLUENCE_FUNCTION bool starts_track() const { return kind <= Kind::product; }

  double available_energy() const { return Particle{{}, point.energy, species}.available_energy(); }
};

static_assert(sizeof(Record) == 112);

/// A track that comes back from a service that keeps no logs.
struct ReturnedTrack {
  Record end;             ///< with the track's own weight, and the last interaction of its line
  std::uint64_t key = 0;  ///< that of its Handover, or else drawn by its parent
  std::uint32_t ancestor = 0;
};

/// The sums of an event's tracks of one weight, in one placed volume.
struct CellSum {
  Path path = 0;
  std::uint32_t volume = 0;
  double weight = 1;
  double deposit = 0;
  double length = 0;  ///< of charged tracks
};

/// The source equals the sum of the rest. A positron counts as its kinetic energy + 2 m_e, and
/// weights do not count.
struct Balance {
  double source = 0;
  double deposited = 0;
  double escaped = 0;
  double killed = 0;  ///< with tracks that were late, lost the roulette, looped, stuck or were lost
  double returned = 0;
};

struct EventResult {
  Balance energy;
  std::uint64_t killed_tracks = 0;
  std::vector<CellSum> cells;           ///< those with a deposit or a length, in order of path
  std::vector<ReturnedTrack> returned;  ///< in order of ancestor and key, unless logs have them
};

}  // namespace fluence::transport::offload
