fluence_module(parallel SOURCES blocks.cpp exchange.cpp node.cpp ranks.cpp async_allgather.cpp runtime.cpp
  world.cpp
  USES fluence_core HIDES MPI::MPI_C)
