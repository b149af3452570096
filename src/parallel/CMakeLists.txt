fluence_module(parallel SOURCES exchange.cpp world.cpp USES fluence_core HIDES MPI::MPI_C)
target_sources(fluence_parallel PRIVATE ranks.cpp)
