add_library(fluence_test_program STATIC program.cpp)
fluence_configure(fluence_test_program)
fluence_unoptimised(fluence_test_program fluence_test_headers)
target_link_libraries(fluence_test_program PUBLIC fluence_test_support PRIVATE fluence_hdf5)
add_dependencies(fluence_test_program fluence)
target_compile_definitions(fluence_test_program PRIVATE
  FLUENCE_PROGRAM="$<TARGET_FILE:fluence>"
  FLUENCE_MPI_LAUNCH="${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")

find_package(ZLIB REQUIRED)
fluence_test(app SOURCES inspect_test.cpp run_test.cpp sources_test.cpp weights_test.cpp
  FAULTS bad_input_test.cpp USES fluence_test_program ZLIB::ZLIB)
fluence_test(radiation
  SOURCES acceleration_test.cpp boundary_test.cpp convergence_test.cpp coverage_test.cpp
          positivity_test.cpp radiation_test.cpp streaming_test.cpp time_test.cpp
  USES fluence_test_meshes fluence_test_program)

add_library(fluence_test_cues MODULE cues.cpp)
fluence_configure(fluence_test_cues)
target_link_libraries(fluence_test_cues PRIVATE fluence_hdf5 MPI::MPI_C ${CMAKE_DL_LIBS})
# It is preloaded into shells and mpirun too, which lack the sanitizers' library.
target_compile_options(fluence_test_cues PRIVATE -fno-sanitize=all)
target_link_options(fluence_test_cues PRIVATE -fno-sanitize=all)
fluence_test(restart SOURCES format_test.cpp restart_test.cpp FAULTS fault_test.cpp
  USES fluence_test_program)
add_dependencies(test_restart fluence_test_cues)
target_compile_definitions(test_restart PRIVATE FLUENCE_CUES="$<TARGET_FILE:fluence_test_cues>")

fluence_test(merge SOURCES extension_test.cpp merge_test.cpp USES fluence_test_program)
add_dependencies(test_merge fluence_test_cues)
target_compile_definitions(test_merge PRIVATE FLUENCE_CUES="$<TARGET_FILE:fluence_test_cues>")

fluence_test(per_event SOURCES per_event_test.cpp phase_space_test.cpp pulse_height_test.cpp
          sensor_test.cpp
  USES fluence_test_program)
add_dependencies(test_per_event fluence_test_cues)
target_compile_definitions(test_per_event PRIVATE FLUENCE_CUES="$<TARGET_FILE:fluence_test_cues>")

set_tests_properties(app app.faults PROPERTIES ENVIRONMENT "${allow_anywhere}")
# Their many runs are short, so Open MPI is spared its search for networks and its daemon.
set_tests_properties(merge per_event radiation restart restart.faults PROPERTIES ENVIRONMENT
  "${allow_anywhere};OMPI_MCA_pml=ob1;OMPI_MCA_ess_singleton_isolated=1")
own_mpi_folder(app app.faults merge per_event radiation restart restart.faults)
set_tests_properties(app merge per_event radiation restart PROPERTIES LABELS long)
has_ranks(app merge per_event radiation restart)
not_in_quick_build(test_merge test_per_event test_radiation)
