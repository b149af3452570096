fluence_module(stepping SOURCES action_graph.cpp failed_track.cpp options.cpp schedule.cpp stepper.cpp
  tuner.cpp
  USES fluence_field fluence_physics fluence_source fluence_tally fluence_exec)
fluence_kernel_sources(fluence_stepping actions.cpp in_flight.cpp sorter.cpp)
