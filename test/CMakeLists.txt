find_package(Catch2 REQUIRED)

set(FLUENCE_REFERENCE_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "Others' detectors and Geant4's cross sections; tests that need them are skipped without it")

add_library(fluence_test_files STATIC support/files.cpp)
fluence_configure(fluence_test_files)
target_include_directories(fluence_test_files PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fluence_test_files PUBLIC fluence_core)
target_compile_definitions(fluence_test_files PRIVATE FLUENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  FLUENCE_REFERENCE_DIR="${FLUENCE_REFERENCE_DIR}")

add_library(fluence_test_support STATIC support/main.cpp support/statistics.cpp)
fluence_configure(fluence_test_support)
target_compile_options(fluence_test_support PRIVATE -O0)  # all of Catch2 2 is compiled here
target_link_libraries(fluence_test_support PUBLIC fluence_test_files Catch2::Catch2)
target_compile_definitions(fluence_test_support PUBLIC FLUENCE_CATCH_MAJOR=${Catch2_VERSION_MAJOR})

fluence_precompile(fluence_test_headers support/catch.hpp USES fluence_test_support)

add_library(fluence_test_device STATIC support/device.cpp)
fluence_configure(fluence_test_device)
target_link_libraries(fluence_test_device PUBLIC fluence_test_support fluence_exec)

add_library(fluence_test_meshes STATIC support/meshes.cpp)
fluence_configure(fluence_test_meshes)
target_include_directories(fluence_test_meshes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fluence_test_meshes PUBLIC fluence_mesh)

# add_test_program(NAME SOURCES ... USES ... [OPTIMISED]) builds bin/test_NAME. Tests take far longer
# to optimise than to run, unless they sample or navigate at length through inline functions.
function(add_test_program name)
  cmake_parse_arguments(ARG "OPTIMISED" "" "SOURCES;USES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  fluence_configure(test_${name})
  target_link_libraries(test_${name} PRIVATE fluence_test_support ${ARG_USES})
  if(ARG_OPTIMISED)
    target_compile_options(test_${name} PRIVATE -O1)
  else()
    fluence_unoptimised(test_${name} fluence_test_headers)
  endif()
endfunction()

# fluence_test(NAME SOURCES ... USES ... [OPTIMISED] [REFERENCE] [FAULTS FILE])
# Builds bin/test_NAME. With REFERENCE, its cases tagged [reference] are a ctest test of their own,
# NAME.reference, which ctest lists as skipped when the reference data are absent. Likewise the
# cases in FILE are NAME.faults, which is short enough for CI to run under the sanitizers.
function(fluence_test name)
  cmake_parse_arguments(ARG "OPTIMISED;REFERENCE" "FAULTS" "SOURCES;USES" ${ARGN})
  if(ARG_OPTIMISED)
    set(optimised OPTIMISED)
  endif()
  add_test_program(${name} ${optimised} SOURCES ${ARG_SOURCES} ${ARG_FAULTS} USES ${ARG_USES})
  if(ARG_FAULTS)
    cmake_path(GET ARG_FAULTS STEM file)
    add_test(NAME ${name} COMMAND test_${name} --filenames-as-tags "~[#${file}]")
    add_test(NAME ${name}.faults COMMAND test_${name} --filenames-as-tags "[#${file}]")
    set_tests_properties(${name}.faults PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND test_${name} "~[reference]")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(ARG_REFERENCE)
    add_test(NAME ${name}.reference COMMAND test_${name} "[reference]")
    set_tests_properties(${name}.reference PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# not_in_quick_build(TARGET...): for what no test uses, or only those labelled long.
function(not_in_quick_build)
  set_target_properties(${ARGN} PROPERTIES EXCLUDE_FROM_ALL ${FLUENCE_QUICK_BUILD})
endfunction()

# fluence_fuzzer(NAME LIBRARY...): NAME_fuzzer.cpp becomes bin/fuzz_NAME, for test/fuzz to run. Without
# FLUENCE_FUZZ it is only compiled.
function(fluence_fuzzer name)
  if(FLUENCE_FUZZ)
    add_executable(fuzz_${name} ${name}_fuzzer.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}_fuzzer.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
    not_in_quick_build(fuzz_${name})
  endif()
  fluence_configure(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fluence_test_files ${ARGN})
endfunction()

# Open MPI 4 and 5 must be told to run in a container, and on fewer cores than ranks.
set(allow_anywhere OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1)

# own_mpi_folder(TEST...): jobs of Open MPI 4 that share a session folder may delete it under each other.
function(own_mpi_folder)
  string(MD5 build ${PROJECT_BINARY_DIR})
  string(SUBSTRING ${build} 0 8 build)  # a socket's path must be short
  foreach(test ${ARGN})
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
      OMPI_MCA_orte_tmpdir_base=/tmp/fluence-mpi-${build}-${test})
  endforeach()
endfunction()

# has_ranks(TEST...): ctest leaves them three cores, or all that it has. A rank that waits gives up
# its core, and beside another busy test may take fifty times as long to get it back.
function(has_ranks)
  set_tests_properties(${ARGN} PROPERTIES PROCESSORS 3)
endfunction()

# add_ranks_test(NAME PROGRAM [VARIABLE=VALUE]...): three ranks run the program together.
function(add_ranks_test name program)
  add_test(NAME ${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:${program}>)
  set(environment ${allow_anywhere} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
  own_mpi_folder(${name})
  has_ranks(${name})
endfunction()

set(python ${FLUENCE_TEST_PYTHON})
if(NOT python)
  message(WARNING "No Python has h5py, so the validation tests are disabled")
endif()

# add_python_test(NAME SCRIPT ARGUMENT...): the script is also given --fluence=PROGRAM.
function(add_python_test name script)
  add_test(NAME ${name} COMMAND ${python} -B ${script} ${ARGN} --fluence=$<TARGET_FILE:fluence>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  own_mpi_folder(${name})
  if(NOT python)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_subdirectory(core)
add_subdirectory(exec)
add_subdirectory(parallel)
add_subdirectory(io)
add_subdirectory(transport)
add_subdirectory(radiation)
add_subdirectory(app)
add_subdirectory(library)
add_subdirectory(analysis)
add_subdirectory(python)
add_subdirectory(manual)
add_subdirectory(cluster)
add_subdirectory(validation)
add_subdirectory(benchmarks)
add_subdirectory(geant4)
