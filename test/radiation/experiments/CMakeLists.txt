add_python_test(experiments ${CMAKE_CURRENT_SOURCE_DIR}/run_tests.py --mpiexec=${MPIEXEC_EXECUTABLE})
set_property(TEST experiments PROPERTY LABELS long)
set_property(TEST experiments APPEND PROPERTY ENVIRONMENT
  PYTHONPATH=${PROJECT_SOURCE_DIR} ${allow_anywhere} OMPI_MCA_pml=ob1 OMPI_MCA_ess_singleton_isolated=1)
has_ranks(experiments)
