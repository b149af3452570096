fluence_module(parallel SOURCES world.cpp USES fluence_core HIDES MPI::MPI_C)
