#include "parallel/runtime.hpp"

#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>

#include "parallel/world.hpp"

namespace fluence::parallel {
namespace {

bool owns_mpi = false;
MPI_Comm for_work = MPI_COMM_NULL;
MPI_Comm for_failures = MPI_COMM_NULL;

bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

}  // namespace

void start_mpi() {
  if (has_ended())
    throw std::runtime_error("MPI has ended in this process, and cannot start again");
  if (for_work != MPI_COMM_NULL) return;
  int started = 0;
  MPI_Initialized(&started);
  owns_mpi = started == 0;
  if (owns_mpi) {
    int provided = 0;  // CUDA and OpenMP have threads of their own, which never call MPI
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    std::atexit(shut_down);
  }
  for (MPI_Comm* const copy : {&for_work, &for_failures}) {
    MPI_Comm_dup(MPI_COMM_WORLD, copy);
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_ARE_FATAL);
  }
}

void shut_down() {
  if (owns_mpi && !has_ended()) MPI_Finalize();
}

MPI_Comm all_ranks() { return for_work; }

MPI_Comm failure_communicator() { return for_failures; }

int mpi_count(std::size_t count) {
  if (count <= std::numeric_limits<int>::max()) return static_cast<int>(count);
  throw std::length_error("MPI cannot pass " + std::to_string(count) +
                          " values in one message; use more ranks");
}

}  // namespace fluence::parallel
