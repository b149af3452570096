add_python_test(manual ${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py)
set_tests_properties(manual PROPERTIES LABELS long)
