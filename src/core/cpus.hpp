#pragma once

#include <bitset>
#include <span>

/// Shares a node's CPUs between its ranks, so that their threads together do not outnumber them.
namespace fluence {

inline constexpr int most_cpus = 1024;
using CpuSet = std::bitset<most_cpus>;

/// Those that this thread may run on. mpirun and srun bind a rank to fewer than the machine has.
CpuSet allowed_cpus();

/// Takes the `allowed_cpus` of all the node's ranks. Until then this rank counts as alone.
void share_cpus(std::span<CpuSet const> of_ranks);

/// This rank's part, at least 1, of so many CPUs that it may run on.
int cpu_share(int cpus = static_cast<int>(allowed_cpus().count()));

}  // namespace fluence
