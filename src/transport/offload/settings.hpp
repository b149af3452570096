#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "transport/offload/volume_limits.hpp"

namespace fluence::transport::offload {

/// How the service schedules the device. None of it changes an event's sums, steps or returned
/// tracks. Where a number is 0, the service chooses.
struct Tuning {
  std::uint32_t slots = 0;   ///< the most tracks in flight
  std::uint32_t batch = 0;   ///< launches of each kernel between two checks by the host
  std::uint32_t stride = 0;  ///< steps that a track may take in a launch
  std::uint32_t fused = 0;   ///< with fewer tracks, one kernel does the whole step; 1 is never
  std::uint32_t fused_batch = 0;
  std::uint32_t fused_stride = 0;
  std::uint32_t eagerness = 0;  ///< how fast tracks are admitted; 1 just keeps the slots busy
  std::uint32_t records = 0;    ///< room for the records of a batch, beyond a step for each slot
  std::uint32_t carriers = 0;   ///< the most threads that hand them to events that have no logs
  std::uint32_t subevent = 0;   ///< about how many records a log has
  std::uint32_t lanes = 0;      ///< the sub-events of one event that can be under way at once
  std::uint32_t cells = 0;      ///< room for each event's cells; the host sums any more
  std::uint32_t graph = 0;      ///< 1 launches kernel by kernel, and 2 as graphs
  std::uint32_t sort = 0;       ///< of many tracks: 1 for none, and 2 by volume
  std::uint32_t wait = 0;  ///< for the device: 1 asleep, 2 spinning; else spinning on a free core
};

/// Reads a list such as "slots=65536,batch=4". Throws InputError, which names `origin`.
Tuning read_tuning(std::string const& text, std::string const& origin);

struct Settings {
  std::uint32_t events = 64;  ///< the most that can be open at once

  /// Volumes are indices in Detector::volumes. Naming a volume does not include its daughters.
  std::vector<std::uint32_t> step_volumes;    ///< whose steps are in the logs
  std::vector<std::uint32_t> cell_volumes;    ///< whose placed copies are summed; not with logs
  std::vector<std::uint32_t> return_volumes;  ///< in which tracks are handed back

  /// Whether the history of every track comes back; see Record. Those of a large event would not
  /// fit in memory, so its tracks are split into sub-events, whose logs come back in turn.
  bool logs = false;
  bool empty_steps = true;    ///< if not, a step is left out unless it deposits or interacts
  bool weights = false;       ///< whether tracks have them, as a roulette needs
  bool applies_cuts = false;  ///< whether the production cuts hold for all processes

  std::vector<VolumeLimits> limits;    ///< by volume, or none
  std::vector<float> reaction_tables;  ///< see VolumeLimits::reactions

  /// Whether the host may hand over muons. One that decays in flight comes back as for a reaction,
  /// and one that stops is returned. They need `limits`, which showers may be spared.
  bool muons = false;
  bool limits_only_muons = false;

  Tuning tuning;
};

/// Checks the settings, and replaces each 0 of the tuning with the default for the device.
/// `volumes` is the number of the detector's volumes. Throws InputError.
Settings completed(Settings settings, std::size_t volumes);

}  // namespace fluence::transport::offload
