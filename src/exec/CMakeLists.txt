fluence_module(exec SOURCES memory.cpp profile.cpp transfer.cpp USES fluence_core)
fluence_kernel_sources(fluence_exec launcher_${FLUENCE_LAUNCHER}.cpp runtime_${FLUENCE_RUNTIME}.cpp
  algorithms_${FLUENCE_RUNTIME}.cpp graph_${FLUENCE_RUNTIME}.cpp)
if(FLUENCE_RUNTIME STREQUAL cuda)
  target_link_libraries(fluence_exec PRIVATE ${CMAKE_DL_LIBS})  # NVTX loads its tool at run time
endif()
