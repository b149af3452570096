#pragma once

#include <cstdint>
#include <vector>

namespace fluence::transport {

/// What a rank tells the others about its work.
struct Workload {
  std::uint64_t started = 0;  ///< primaries, since this process began
  std::uint64_t held = 0;     ///< primaries that it has been dealt, and has not started
  double appetite = 1;        ///< the most that it would start in a few batches of steps
  bool is_idle = true;        ///< whether it has neither tracks nor primaries
};

/// How many of the `pool` of primaries each rank should take now. A rank is topped up before it
/// runs out, by more if it is fast, and by less as the pool shrinks, so that all finish together.
std::vector<std::uint64_t> assign_primaries(std::uint64_t pool, std::vector<Workload> const& ranks);

}  // namespace fluence::transport
