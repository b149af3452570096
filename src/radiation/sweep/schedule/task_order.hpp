#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace fluence::radiation {

/// The order in which a rank does the tasks of a batch of angles. A *stage* is one kernel, which
/// sweeps the next level of each of a set of angles. A *round* is a run of stages, after which the
/// rank sends one message to each neighbour that it has outflow for.
struct TaskOrder {
  /// A neighbour's message that has faces of an angle.
  struct Receipt {
    std::uint32_t progress = 0;  ///< the neighbour's, as far as the last of those faces
    std::uint32_t message = 0;   ///< among those from that neighbour
  };

  /// The message that brings an angle's faces of this progress, if it has been sent.
  Receipt const* find_receipt(std::uint32_t angle, std::uint32_t neighbour,
                              std::uint32_t progress) const {
    std::vector<Receipt> const& all = receipts[neighbour * angles + angle];
    auto const found = std::ranges::lower_bound(all, progress, {}, &Receipt::progress);
    return found == all.end() ? nullptr : &*found;
  }

  std::uint32_t first_angle = 0;  ///< from which the others here count
  std::uint32_t angles = 0;
  std::vector<std::uint32_t> task_angles = {};      ///< of each task, rising within a stage
  std::vector<std::uint32_t> stage_ends = {};       ///< among the tasks
  std::vector<std::uint32_t> round_ends = {};       ///< among the stages; none without messages
  std::vector<std::vector<Receipt>> receipts = {};  ///< by neighbour and angle
};

}  // namespace fluence::radiation
