fluence_module(geant4
  SOURCES detector_import.cpp differences.cpp fields.cpp geometry_importer.cpp host_tracker.cpp
          internals.cpp light_choice.cpp light_import.cpp light_processes.cpp limits.cpp
          log_replay.cpp muon_choice.cpp
          observers.cpp offload.cpp offloaded_event.cpp offloaded_light.cpp
          options.cpp parallel_worlds.cpp photon_hits.cpp physics_match.cpp processes.cpp
          shared_offload.cpp solid_converter.cpp stacking_order.cpp step_replay.cpp step_writer.cpp
          touchable_cache.cpp tracking_manager.cpp volume_choice.cpp
  USES fluence_geant4_kernel HIDES fluence_offload)
add_library(fluence::geant4 ALIAS fluence_geant4)
