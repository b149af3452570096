fluence_module(stepping SOURCES action_graph.cpp stepper.cpp
  USES fluence_field fluence_physics fluence_tally fluence_exec)
fluence_kernel_sources(fluence_stepping actions.cpp sort_action.cpp)
