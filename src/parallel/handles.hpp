#pragma once

#include <mpi.h>

/// What a library that itself uses MPI asks to be given.
namespace fluence::parallel {

inline MPI_Comm all_ranks() { return MPI_COMM_WORLD; }
inline MPI_Info no_hints() { return MPI_INFO_NULL; }

}  // namespace fluence::parallel
