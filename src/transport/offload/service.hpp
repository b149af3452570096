#pragma once

#include <functional>
#include <memory>

#include "transport/offload/levels.hpp"
#include "transport/offload/log_reader.hpp"
#include "transport/offload/messages.hpp"
#include "transport/offload/settings.hpp"

namespace fluence::transport {
struct Problem;
}

namespace fluence::transport::offload {

class WorkQueue;

/// What the service has done so far.
struct Statistics {
  std::uint64_t submitted = 0;
  std::uint64_t tracks = 0;
  std::uint64_t steps = 0;
  std::uint64_t batches = 0;
  std::uint64_t records = 0;   ///< that the device has written
  std::uint64_t waits = 0;     ///< of events' threads for their tracks to end
  double waiting_seconds = 0;  ///< in all those waits
  double busy_seconds = 0;     ///< the time during which the service had tracks
};

/// Transports the tracks of many host threads in one pool, on a thread of its own. An exec::Device
/// must outlive it, and nothing else may use the device without a DeviceTurn while an event has
/// tracks.
class Service {
 public:
  /// Takes the detector, cuts, physics, field and seed of `problem`, which needs no source.
  /// Throws InputError.
  Service(Problem problem, Settings const& settings);

  /// Every Event must have been destroyed.
  ~Service();
  Service(Service const&) = delete;
  Service& operator=(Service const&) = delete;

  /// See `levels_of`. Any thread may call this, or `statistics`.
  std::vector<Level> levels(Path path) const;
  Statistics statistics() const;

  /// By Settings::muons; or, with their decay and capture, if the problem's sources give any.
  bool takes_muons() const;

  /// With the choices that it has made.
  Settings const& settings() const;

 private:
  friend class Event;
  WorkQueue& queue() const;
  LogReader& reader(std::uint32_t event) const;

  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The tracks that one thread submits for an event. The result depends on them alone, to the bit.
/// After `finish` it is empty and can be used again, so a thread may keep one for a whole run.
class Event {
 public:
  using LogHandler = std::function<void(LogReader&)>;

  /// Throws std::runtime_error if Settings::events are open already.
  explicit Event(Service& service);

  /// Discards its tracks, after waiting for any that have started.
  ~Event();
  Event(Event const&) = delete;
  Event& operator=(Event const&) = delete;

  /// Never waits for the device, and is cheap enough to call for each track. A track on a boundary
  /// starts in the volume ahead of it. Throws std::invalid_argument for one that is not finite, has
  /// no direction, has an energy below 0 or above highest_energy, or a weight that it cannot keep.
  /// It ignores an electron or photon with no energy.
  void submit(Handover const& track);

  /// Lets the log of the tracks so far come back without waiting for later ones. It changes no
  /// result.
  void split();

  /// Sleeps until all that was submitted has ended. It calls `handle` on this thread for the log of
  /// each sub-event in turn, while the device works on the next; `handle` must not submit tracks.
  /// If the service has failed, this rethrows its exception.
  EventResult finish(LogHandler const& handle = {});

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fluence::transport::offload
