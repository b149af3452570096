#pragma once

#include "radiation/sweep/schedule/schedule.hpp"

/// Kernels and messages count their items in 31 or 32 bits. These throw InputError for a problem
/// that would pass that on any rank. The angular flux is batched, and has no such limit.
namespace fluence::radiation {

/// Before the tables are built, on all ranks together. Throws std::runtime_error if the host has no
/// room for them.
void check_sizes(Problem const& problem, parallel::World const& world);

/// For what only the tables tell.
void check_sizes(Problem const& problem, Domain const& domain, Schedule const& schedule);

}  // namespace fluence::radiation
