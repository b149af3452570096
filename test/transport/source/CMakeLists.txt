fluence_test(source OPTIMISED SOURCES muon_source_test.cpp shapes_test.cpp source_test.cpp
  USES fluence_source)
fluence_test(event_files SOURCES event_file_test.cpp event_format_test.cpp phase_space_test.cpp
  USES fluence_source)
fluence_fuzzer(hepmc fluence_source)
fluence_fuzzer(mcpl fluence_source)

find_package(HepMC3 QUIET)
if(HepMC3_FOUND)
  target_sources(test_event_files PRIVATE hepmc_writer_test.cpp)
  target_include_directories(test_event_files SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
  target_link_libraries(test_event_files PRIVATE ${HEPMC3_LIB})
else()
  message(WARNING "HepMC3 was not found, so event files are not tested against its writers")
endif()
