fluence_test(exec SOURCES exec_test.cpp USES fluence_test_device)
fluence_kernel_sources(test_exec kernels.cpp)

if(Kokkos_DEVICES MATCHES "OPENMP|THREAD")
  add_python_test(threads ${CMAKE_CURRENT_SOURCE_DIR}/threads_test.py)
endif()
