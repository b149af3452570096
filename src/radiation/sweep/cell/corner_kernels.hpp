#pragma once

#include "radiation/sweep/cell/stage.hpp"

/// Kernels for meshes of hexahedra that have a GPU's thread for each corner, and not for each zone.
/// They are the faster where there are few groups, or too few zones in a stage to fill the GPU.
namespace fluence::radiation {

/// Does what `sweep_stage` does.
void sweep_stage_by_corner(BatchSweep const& sweep, StageView const& stage);

/// A visit, in the list of all that one angle makes.
struct alignas(16) ListedVisit {
  std::uint32_t visit = 0;           ///< in the schedule
  std::uint32_t stage = 0;           ///< in the sweep plan
  std::uint64_t corners_before = 0;  ///< in the stored flux of all stages, for one batch of groups
};

/// The stages of a slice, in device memory.
struct SliceView {
  ListedVisit const* visits = nullptr;

  /// For each of the batch's angles, where its part of that list begins and ends.
  std::uint32_t const* begins = nullptr;
  std::uint32_t const* ends = nullptr;

  std::uint64_t corners_before = 0;  ///< its first stage
};

/// Queues all the stages of a slice as one kernel. No angle or group needs another's flux, so each
/// has a block of threads, which wait only for each other.
void sweep_slice_by_corner(BatchSweep const& sweep, SliceView const& slice);

}  // namespace fluence::radiation
