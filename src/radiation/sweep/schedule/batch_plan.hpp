#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "radiation/sweep/schedule/task_order.hpp"

namespace fluence::radiation {

/// How the angular flux is cut into batches, and where it is held.
struct BatchPlan {
  // All ranks agree on these.
  std::uint32_t angles = 0;  ///< in a batch
  std::uint32_t groups = 0;
  bool streamed = false;

  /// Whether what the old flux gives is found once for each step, rather than in every sweep.
  bool carries = false;

  /// The iterations then leave the flux alone, and can use the memory that streams it for a front
  /// of this many angles. 0 unless that is more than `angles`.
  std::uint32_t wide_angles = 0;

  std::size_t value_bytes = 0;  ///< of a stored unknown; 0 in a steady solve, which stores none

  // The rest is for a streamed flux.
  std::uint32_t buffers = 0;       ///< on the device, each for a slice
  std::size_t resident_bytes = 0;  ///< the most that stays on the device
  bool spills = false;             ///< whether a file takes what passes that and
  std::size_t pinned_bytes = 0;    ///< this

  /// For each batch of angles, and each wide one. Without them, a stage has a level of every angle.
  std::vector<TaskOrder> orders = {};
  std::vector<TaskOrder> wide_orders = {};

  /// The batches of an iteration that leaves the flux alone.
  BatchPlan widened() const {
    return {.angles = wide_angles, .groups = groups, .orders = wide_orders};
  }
};

}  // namespace fluence::radiation
