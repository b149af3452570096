#pragma once

#include <mpi.h>

#include <cstddef>

/// Direct access to MPI: for the rest of parallel/, and for libraries that need MPI's handles.
namespace fluence::parallel {

/// Collective. Initialises MPI unless the caller has. MPI can be initialised only once, so it stays
/// so until `shut_down` or the end of the process.
void start_mpi();

/// Those of the Communicator in scope. Errors on them are fatal, so return codes need no check. The
/// second is only for reporting failures, which may happen while other ranks wait in a call on the
/// first.
MPI_Comm all_ranks();
MPI_Comm failure_communicator();

inline MPI_Info no_hints() { return MPI_INFO_NULL; }

/// Converts to the int that MPI counts in. Throws std::length_error if it does not fit.
int mpi_count(std::size_t count);

}  // namespace fluence::parallel
