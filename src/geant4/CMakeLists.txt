fluence_module(geant4
  SOURCES audit.cpp fields.cpp hub.cpp notes.cpp offload.cpp options.cpp readout.cpp shapes.cpp
          shipment.cpp survey.cpp touchables.cpp tracking_manager.cpp
  USES fluence_geant4_kernel HIDES fluence_offload)
add_library(fluence::geant4 ALIAS fluence_geant4)
