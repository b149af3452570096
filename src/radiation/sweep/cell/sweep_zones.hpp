#pragma once

#include "radiation/sweep/cell/stage.hpp"

namespace fluence::radiation {

/// Atomic sums would take a CPU longer than the solves, so one thread makes all of a stage's visits
/// to a zone. They stand together, and the first does the work of the rest.
template <class Stage>
struct SweepZones {
  Stage solve;

  void operator()(std::uint32_t first) const {
    std::uint32_t const zone = zone_of(first);
    if (first > 0 && zone_of(first - 1) == zone) return;
    for (std::uint32_t i = first; i < solve.stage.visits && zone_of(i) == zone; ++i) {
      for (std::uint32_t block = 0; block < solve.blocks; ++block) solve(i * solve.blocks + block);
    }
  }

  std::uint32_t zone_of(std::uint32_t i) const {
    WorkItem const item = solve.stage.items != nullptr ? solve.stage.items[i] : WorkItem{i};
    return solve.sweep.schedule.visits[solve.stage.ranges[item.range()].first_visit + item.place()]
        .zone;
  }
};

}  // namespace fluence::radiation
