#pragma once

#include <mpi.h>

#include <cstddef>

/// MPI itself: for the rest of parallel/, and for a library that asks to be given its handles.
namespace fluence::parallel {

/// Starts MPI, unless it is running. It can start only once, so it then runs until `shut_down` or
/// the end of the process. On all ranks together.
void start_mpi();

/// Copies of MPI_COMM_WORLD, so that a caller's messages never meet ours. Any error in them ends
/// the job, so no call returns one. The second carries only news of failures.
MPI_Comm all_ranks();
MPI_Comm failure_line();

inline MPI_Info no_hints() { return MPI_INFO_NULL; }

/// MPI counts in int. Throws std::length_error for more.
int mpi_count(std::size_t count);

}  // namespace fluence::parallel
