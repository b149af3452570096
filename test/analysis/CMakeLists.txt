add_python_test(analysis ${CMAKE_CURRENT_SOURCE_DIR}/run_tests.py)
set_tests_properties(analysis PROPERTIES LABELS long
  ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/analysis:${PROJECT_SOURCE_DIR})
