#include "parallel/node.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#include "parallel/runtime.hpp"

namespace fluence::parallel {

std::optional<int> launcher_local_rank() {
  // Open MPI, MVAPICH, Hydra (MPICH and Intel MPI), PALS and Flux. Slurm comes last, since the
  // ranks of an mpirun within a job inherit its variable.
  for (char const* const name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
        "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"}) {
    char const* const text = std::getenv(name);
    if (text == nullptr) continue;
    char const* const end = text + std::strlen(text);
    int rank = -1;
    if (std::from_chars(text, end, rank).ptr == end && rank >= 0) return rank;
  }
  return {};
}

std::optional<int> local_rank_before_mpi() {
  int started = 0;
  MPI_Initialized(&started);
  return started == 0 ? launcher_local_rank() : std::nullopt;
}

int agreed_local_rank(std::span<int const> from_launcher, int own) {
  std::set const distinct(from_launcher.begin(), from_launcher.end());
  return distinct.size() == from_launcher.size() && !distinct.contains(-1) ? from_launcher[own]
                                                                           : own;
}

int ranks_sharing(World const& world, std::string const& device) {
  if (world.size() == 1) return 1;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all_ranks(), MPI_COMM_TYPE_SHARED, world.rank(), MPI_INFO_NULL, &node);
  using Name = std::array<char, 128>;
  Name own{};
  device.copy(own.data(), own.size());
  std::vector<Name> names(world.local_size());
  MPI_Allgather(&own, sizeof own, MPI_BYTE, names.data(), sizeof own, MPI_BYTE, node);
  MPI_Comm_free(&node);
  return static_cast<int>(std::ranges::count(names, own));
}

}  // namespace fluence::parallel
