fluence_test(io SOURCES files_test.cpp input_test.cpp USES fluence_io)

add_executable(test_shared_file shared_file_test.cpp)
fluence_configure(test_shared_file)
target_link_libraries(test_shared_file PRIVATE fluence_test_support fluence_io)

# Only a parallel HDF5 has both ways of writing.
function(add_shared_file_test name)
  add_test(NAME ${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_shared_file>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 ENVIRONMENT "${allow_anywhere};${ARGN}")
endfunction()
add_shared_file_test(shared_file.through_root FLUENCE_MPI_IO=0)
if(HDF5_IS_PARALLEL)
  add_shared_file_test(shared_file.mpi_io FLUENCE_MPI_IO=1)
endif()
