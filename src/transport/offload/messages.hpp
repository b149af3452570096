#pragma once

#include <cstdint>
#include <vector>

#include "transport/geometry/hierarchy.hpp"
#include "transport/physics/particle.hpp"
#include "transport/physics/processes.hpp"

/// What goes to and comes from the offload service, in cm, MeV and ns, in the world's frame.
namespace fluence::transport::offload {

/// The state of a particle at one place.
struct Point {
  Vec3 position;
  Vec3 direction;
  double energy = 0;  ///< kinetic
  double time = 0;
};

/// A track that changes hands, in either direction.
struct Handover {
  Point point;
  /// With the problem's seed, this alone decides the random numbers of the track and all that it
  /// makes. Tracks should differ in it, within an event and between events. One that comes back
  /// has its SensitiveStep::track here, and needs a new key before it is submitted again.
  std::uint64_t key = 0;
  std::uint32_t ancestor = 0;  ///< any number; all that comes of the track carries it
  Species species = Species::photon;
};

/// A step in a sensitive volume. What an interaction deposits is a step of no length.
struct SensitiveStep {
  Path path = 0;  ///< of the placed volume; see Service::levels
  Point pre;
  Point post;  ///< a hair's breadth beyond any boundary that it reached
  double deposit = 0;
  double length = 0;         ///< of the true path
  std::uint64_t track = 0;   ///< the key, if it was submitted, or else drawn by its parent
  std::uint64_t parent = 0;  ///< the `track` that made it; all ones if it was submitted
  std::uint32_t number = 0;  ///< rises along the track, from 0
  std::uint32_t ancestor = 0;
  std::uint32_t volume = 0;  ///< an index in Detector::volumes
  Species species = Species::photon;
  Process process = Process::none;  ///< if it is an interaction
  bool leaves = false;              ///< whether it ends on a boundary
  bool is_last = false;             ///< whether the track ends with it
};

/// The sums of an event in one placed sensitive volume.
struct CellSum {
  Path path = 0;
  std::uint32_t volume = 0;
  double deposit = 0;
  double length = 0;  ///< of charged tracks
};

/// The source equals the sum of the rest. A positron counts as its kinetic energy + 2 m_e.
struct Balance {
  double source = 0;
  double deposited = 0;
  double escaped = 0;
  double killed = 0;  ///< with tracks that looped, stuck or were lost
  double returned = 0;
};

struct EventResult {
  Balance energy;
  std::uint64_t killed_tracks = 0;
  std::vector<CellSum> cells;      ///< those with a deposit or a length, in order of path
  std::vector<Handover> returned;  ///< in order of ancestor and key, each just inside its volume
};

/// One step down from the world.
struct Level {
  std::uint32_t mother = 0;    ///< an index in Detector::volumes
  std::uint32_t daughter = 0;  ///< an index in its Volume::daughters
  std::uint32_t copy = 0;      ///< from 0, if the mother has a row
};

}  // namespace fluence::transport::offload
