#pragma once

#include <optional>
#include <span>
#include <string>

#include "parallel/world.hpp"

/// How the ranks of one node share its GPUs.
namespace fluence::parallel {

/// The rank within its node, if the launcher (mpirun, srun) has put one in the environment.
std::optional<int> launcher_local_rank();

/// The same, but nothing once MPI has started.
std::optional<int> local_rank_before_mpi();

/// The local rank by which a process chooses its GPU. `own` is its rank in the node's communicator,
/// and `from_launcher` has launcher_local_rank (or -1) for each rank there. The launcher's is used
/// unless some are missing or equal, as when all inherit a batch job's.
int agreed_local_rank(std::span<int const> from_launcher, int own);

/// Collective. The number of ranks on this node, this one included, that pass the same `device`.
int ranks_sharing(World const& world, std::string const& device);

}  // namespace fluence::parallel
