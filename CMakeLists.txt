cmake_minimum_required(VERSION 3.22)
project(Fluence VERSION 0.1.0 DESCRIPTION "Radiation transport on GPUs" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Catch2 QUIET)
endif()
option(FLUENCE_TESTS "Build the tests; the default when Catch2 is found" ${Catch2_FOUND})
option(FLUENCE_INSTALL "Build what is installed and packaged" ${PROJECT_IS_TOP_LEVEL})
option(FLUENCE_WERROR "Treat compiler warnings as errors" OFF)
option(FLUENCE_QUICK_BUILD "Compile sooner and run more slowly, for checks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(cmake/Modules.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Backend.cmake)

find_package(MPI REQUIRED COMPONENTS C)
target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
find_package(fmt REQUIRED)
include(cmake/Conda.cmake)
include(cmake/Hdf5.cmake)
include(cmake/Geant4.cmake)

fluence_precompile(fluence_headers)
add_subdirectory(src)
target_link_libraries(fluence_core INTERFACE ${FLUENCE_CONDA_RUNTIME})

if(PROJECT_IS_TOP_LEVEL AND TARGET fluence::geant4)
  add_subdirectory(examples/geant4)
endif()

include(cmake/Python.cmake)

if(FLUENCE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(FLUENCE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
