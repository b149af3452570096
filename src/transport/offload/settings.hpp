#pragma once

#include <cstdint>
#include <string>
#include <vector>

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
  std::uint32_t records = 0;    ///< room for steps and returned tracks, beyond two for each slot
  std::uint32_t carriers = 0;   ///< the most threads that copy those records to their events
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
  std::vector<std::uint32_t> step_volumes;    ///< whose steps come back
  std::vector<std::uint32_t> cell_volumes;    ///< whose placed copies are summed
  std::vector<std::uint32_t> return_volumes;  ///< in which tracks are handed back
  bool empty_steps = false;                   ///< whether steps with no deposit come back too

  /// A large event's steps would not fit in memory, so its tracks are split into sub-events of
  /// about this energy (MeV), whose steps come back in turn. It changes only the order of the
  /// steps.
  double subevent_energy = 2e4;

  Tuning tuning;
};

/// Checks the settings, and replaces each 0 of the tuning with the default for the device.
/// `volumes` is the number of the detector's volumes. Throws InputError.
Settings completed(Settings settings, std::size_t volumes);

}  // namespace fluence::transport::offload
