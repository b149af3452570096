add_test_program(library
  SOURCES commands_test.cpp problem_test.cpp radiation_test.cpp run_test.cpp transport_test.cpp
  USES fluence::fluence fluence_exec fluence_test_program MPI::MPI_C)
add_test(NAME library COMMAND test_library "~[ranks]")
add_test(NAME library.ranks
  COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_library> "[ranks]")
set_tests_properties(library library.ranks PROPERTIES TIMEOUT 300 ENVIRONMENT
  "${allow_anywhere};OMPI_MCA_pml=ob1;OMPI_MCA_ess_singleton_isolated=1")
set_tests_properties(library.ranks PROPERTIES LABELS long)
own_mpi_folder(library library.ranks)
has_ranks(library.ranks)
