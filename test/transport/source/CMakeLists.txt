fluence_test(source SOURCES source_test.cpp USES fluence_source)

get_target_property(reads_event_files fluence_source READS_EVENT_FILES)
fluence_test(event_files SOURCES event_file_test.cpp USES fluence_source)
if(reads_event_files)
  fluence_fuzzer(hepmc fluence_source)
else()
  set_tests_properties(event_files PROPERTIES DISABLED ON)
endif()
