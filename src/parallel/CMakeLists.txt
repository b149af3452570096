fluence_module(parallel SOURCES blocks.cpp exchange.cpp ranks.cpp roll_call.cpp runtime.cpp world.cpp
  USES fluence_core HIDES MPI::MPI_C)
if(FLUENCE_RUNTIME STREQUAL hip)
  target_compile_definitions(fluence_parallel PRIVATE FLUENCE_RUNTIME_HIP)
endif()
