foreach(suite Transport Radiation Scaling Offload Harness)
  string(TOLOWER benchmarks.${suite} name)
  add_python_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/suites_test.py ${suite}
    --mpirun=${MPIEXEC_EXECUTABLE})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${allow_anywhere}")
endforeach()
has_ranks(benchmarks.radiation benchmarks.scaling)

add_executable(host_driver ${PROJECT_SOURCE_DIR}/benchmarks/radiation/host_driver.cpp)
fluence_configure(host_driver)
target_link_libraries(host_driver PRIVATE fluence::fluence)
