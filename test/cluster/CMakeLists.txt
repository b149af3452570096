add_python_test(jobs ${CMAKE_CURRENT_SOURCE_DIR}/jobs_test.py)
add_python_test(side_by_side ${CMAKE_CURRENT_SOURCE_DIR}/side_by_side_test.py
  --mpiexec=${MPIEXEC_EXECUTABLE} --cues=$<TARGET_FILE:fluence_test_cues>)
# Their many runs are short, so Open MPI is spared its search for networks and its daemon.
set_tests_properties(jobs side_by_side PROPERTIES LABELS long ENVIRONMENT
  "${allow_anywhere};OMPI_MCA_pml=ob1;OMPI_MCA_ess_singleton_isolated=1")
own_mpi_folder(jobs side_by_side)

if(FLUENCE_INSTALL)
  add_test(NAME install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
    -DHAS_LIBRARY=$<TARGET_EXISTS:fluence_shared> -P ${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake)
endif()
