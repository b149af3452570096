fluence_module(physics
  SOURCES bremsstrahlung.cpp cuts.cpp ionisation.cpp muon_capture.cpp muon_ionisation.cpp
          muon_pair_production.cpp physics.cpp shell_tables.cpp
          tabulate_charged.cpp tabulate_elastic.cpp tabulate_photons.cpp urban_medium.cpp
  USES fluence_material)
