fluence_module(exec SOURCES thread_team.cpp memory.cpp profile.cpp transfer.cpp USES fluence_core)

if(FLUENCE_LAUNCHER STREQUAL kokkos)
  set(sources launcher_kokkos.cpp)
else()
  set(sources launcher_native.cpp)
endif()
if(FLUENCE_RUNTIME STREQUAL host)
  list(APPEND sources runtime_host.cpp graph_host.cpp)
else()
  list(APPEND sources runtime_gpu.cpp graph_gpu.cpp ranges_${FLUENCE_RUNTIME}.cpp)
  target_link_libraries(fluence_exec PRIVATE ${CMAKE_DL_LIBS})  # profilers load at run time
endif()
fluence_kernel_sources(fluence_exec ${sources} algorithms_${FLUENCE_RUNTIME}.cpp)
