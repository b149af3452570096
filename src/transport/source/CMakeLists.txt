fluence_module(source SOURCES beam_input.cpp sources.cpp spectrum_input.cpp
  USES fluence_geometry fluence_physics fluence_io)

find_package(HepMC3 QUIET)
find_package(ZLIB REQUIRED)
if(HepMC3_FOUND)
  target_sources(fluence_source PRIVATE hepmc.cpp hepmc_event.cpp hepmc_text.cpp)
  target_include_directories(fluence_source SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
  target_link_libraries(fluence_source PRIVATE ${HEPMC3_LIB} ZLIB::ZLIB)
  set_target_properties(fluence_source PROPERTIES READS_EVENT_FILES ON)
else()
  message(WARNING "HepMC3 was not found, so Fluence will not read event files")
  target_sources(fluence_source PRIVATE hepmc_absent.cpp)
endif()
