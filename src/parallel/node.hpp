#pragma once

#include <optional>
#include <span>
#include <string>

#include "parallel/world.hpp"

/// How the ranks of one node share its GPUs.
namespace fluence::parallel {

/// This process's number on its node, if the launcher has put one in the environment.
std::optional<int> launcher_local_rank();

/// The same, but nothing once MPI has started.
std::optional<int> local_rank_before_mpi();

/// The number by which the node's rank `own` chooses its GPU, given what the launcher told each (-1
/// for nothing). That holds unless some have none or the same, as when they inherit a job's.
int agreed_local_rank(std::span<int const> from_launcher, int own);

/// On all ranks together: how many on this node, with this one, name the same device.
int ranks_sharing(World const& world, std::string const& device);

}  // namespace fluence::parallel
