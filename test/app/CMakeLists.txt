fluence_test(app SOURCES bad_input_test.cpp program.cpp run_test.cpp USES fluence_hdf5)
add_dependencies(test_app fluence)
target_compile_definitions(test_app PRIVATE
  FLUENCE_PROGRAM="$<TARGET_FILE:fluence>"
  FLUENCE_MPI_LAUNCH="${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
# Open MPI 4 and 5 must be told to run in a container, and on fewer cores than ranks.
set(allow_anywhere OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
set_tests_properties(app PROPERTIES ENVIRONMENT "${allow_anywhere}")
