#pragma once

#include "radiation/sweep/batch_sweep.hpp"

namespace fluence::radiation {

/// Queues the solves of one stage. `legs` has one for each of the batch's angles, and `width` is
/// the most visits that any of them has.
void sweep_stage(BatchSweep const& sweep, Leg const* legs, std::uint32_t width);

}  // namespace fluence::radiation
