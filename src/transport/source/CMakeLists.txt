find_package(ZLIB REQUIRED)

fluence_module(source
  SOURCES beam_input.cpp cosmic_muons.cpp given_primaries.cpp hepmc.cpp hepmc_event.cpp
          hepmc_lines.cpp mcpl.cpp mcpl_writer.cpp particle_tables.cpp phase_space.cpp
          position_input.cpp sources.cpp spectrum_input.cpp
  USES fluence_geometry fluence_physics fluence_io HIDES ZLIB::ZLIB)
