fluence_module(stepping
  SOURCES action_graph.cpp failed_track.cpp options.cpp schedule.cpp stepper.cpp track_pool.cpp
          tuner.cpp
  USES fluence_field fluence_optical fluence_physics fluence_source fluence_tally fluence_exec)
fluence_kernel_sources(fluence_stepping
  light_scorer.cpp run_actions.cpp run_muons.cpp saved_tracks.cpp sorter.cpp)

# The kernels have many forms, so GCC reaches its limits and leaves even small functions as calls.
if(FLUENCE_RUNTIME STREQUAL host AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(fluence_stepping_kernels PRIVATE --param=inline-unit-growth=400
    --param=max-inline-insns-single=1000 --param=large-function-growth=1000
    --param=large-stack-frame-growth=5000)
endif()
