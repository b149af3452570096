#pragma once

#include <cstdint>
#include <vector>

namespace fluence::transport {

/// What a rank tells the others about its work.
struct Workload {
  std::uint64_t started = 0;  ///< the primaries that it has started since this process began
  std::uint64_t queued = 0;   ///< the primaries assigned to it that have not started
  double demand = 1;          ///< the most that it would start in the next few batches of steps
  bool is_idle = true;        ///< whether it has neither tracks nor primaries
};

/// Divides some of the `unassigned` primaries among the ranks, and returns each rank's number. A
/// rank gets more before it runs out: more if it is fast, and fewer as the run nears its end, so
/// that all finish together. None gets over `most_demands` times its demand, which by default is a
/// few seconds' work.
std::vector<std::uint64_t> assign_primaries(std::uint64_t unassigned,
                                            std::vector<Workload> const& ranks,
                                            double most_demands = 32);

}  // namespace fluence::transport
