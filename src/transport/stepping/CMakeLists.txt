fluence_module(stepping
  SOURCES action_graph.cpp failed_track.cpp options.cpp schedule.cpp stepper.cpp track_pool.cpp
          tuner.cpp
  USES fluence_field fluence_optical fluence_physics fluence_source fluence_tally fluence_exec)
fluence_kernel_sources(fluence_stepping
  light_scorer.cpp run_actions.cpp run_muons.cpp saved_tracks.cpp sorter.cpp)
