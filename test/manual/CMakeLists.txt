get_target_property(reads_event_files fluence_source READS_EVENT_FILES)
add_python_test(manual ${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py
  --reads-event-files=$<BOOL:${reads_event_files}>)
set_tests_properties(manual PROPERTIES LABELS long)
