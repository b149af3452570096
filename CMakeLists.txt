cmake_minimum_required(VERSION 3.22)
project(Fluence VERSION 0.1.0 LANGUAGES C CXX)

option(FLUENCE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLUENCE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Modules.cmake)

find_package(fmt REQUIRED)

add_subdirectory(src)

if(FLUENCE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
