add_python_test(jobs ${CMAKE_CURRENT_SOURCE_DIR}/jobs_test.py)
set_tests_properties(jobs PROPERTIES LABELS long)

if(FLUENCE_INSTALL)
  add_test(NAME install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
    -DHAS_LIBRARY=$<TARGET_EXISTS:fluence_library> -P ${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake)
endif()
