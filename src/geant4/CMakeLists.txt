fluence_module(geant4
  SOURCES detector_import.cpp differences.cpp fields.cpp hit_processor.cpp offload.cpp
          offloaded_event.cpp options.cpp physics_check.cpp shared_offload.cpp solid_converter.cpp
          touchable_cache.cpp tracking_manager.cpp
  USES fluence_geant4_kernel HIDES fluence_offload)
add_library(fluence::geant4 ALIAS fluence_geant4)
