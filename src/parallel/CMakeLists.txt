fluence_module(parallel SOURCES all_to_all.cpp async_allgather.cpp blocks.cpp exchange.cpp network.cpp node.cpp
  ranks.cpp runtime.cpp world.cpp
  USES fluence_core HIDES MPI::MPI_C)
