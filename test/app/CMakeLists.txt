add_library(fluence_test_program STATIC program.cpp)
fluence_configure(fluence_test_program)
target_link_libraries(fluence_test_program PUBLIC fluence_test_support PRIVATE fluence_hdf5)
add_dependencies(fluence_test_program fluence)
target_compile_definitions(fluence_test_program PRIVATE
  FLUENCE_PROGRAM="$<TARGET_FILE:fluence>"
  FLUENCE_MPI_LAUNCH="${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")

fluence_test(app SOURCES bad_input_test.cpp inspect_test.cpp run_test.cpp USES fluence_test_program)
get_target_property(reads_event_files fluence_source READS_EVENT_FILES)
target_compile_definitions(test_app PRIVATE FLUENCE_READS_EVENT_FILES=$<BOOL:${reads_event_files}>)
fluence_test(radiation SOURCES radiation_test.cpp streaming_test.cpp
  USES fluence_test_meshes fluence_test_program)

set_tests_properties(app radiation PROPERTIES ENVIRONMENT "${allow_anywhere}")
