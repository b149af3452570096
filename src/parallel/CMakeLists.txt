fluence_module(parallel SOURCES exchange.cpp world.cpp USES fluence_core HIDES MPI::MPI_C)
