#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace fluence::transport {

/// The deposits of the events in flight, in the cells and voxels of the tallies that keep each
/// event's.
struct EventBins {
  static constexpr std::uint32_t no_tally = ~std::uint32_t{0};

  /// `tally` counts the tallies with `per_event`: those of cells, and then the meshes.
  FLUENCE_FUNCTION void add(std::uint32_t /*tally*/, std::uint64_t /*event*/, std::uint32_t /*bin*/,
                            double /*energy*/) const {}
};

}  // namespace fluence::transport
