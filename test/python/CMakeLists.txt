# The package is that of this build, which python/ makes importable.
if(TARGET fluence_python)
  add_python_test(python ${CMAKE_CURRENT_SOURCE_DIR}/check_package.py --mpiexec=${MPIEXEC_EXECUTABLE})
  set(environment ${allow_anywhere} OMPI_MCA_pml=ob1 MPLBACKEND=agg PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  set_tests_properties(python PROPERTIES LABELS long ENVIRONMENT "${environment}")
  own_mpi_folder(python)
endif()
