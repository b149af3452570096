# A project of its own that links Fluence. Give it an installed package, or a repository:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
#   cmake -S . -B build -DFLUENCE_URL=URL
cmake_minimum_required(VERSION 3.22)
project(Shower LANGUAGES CXX)

set(FLUENCE_URL "" CACHE STRING "A git repository to build Fluence from; else it must be installed")
set(FLUENCE_TAG main CACHE STRING "The branch, tag or commit to build")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(FLUENCE_URL)
  include(FetchContent)
  FetchContent_Declare(Fluence GIT_REPOSITORY ${FLUENCE_URL} GIT_TAG ${FLUENCE_TAG})
  FetchContent_MakeAvailable(Fluence)
else()
  find_package(Fluence 0.1 REQUIRED)
endif()

add_executable(shower main.cpp)
target_link_libraries(shower PRIVATE fluence::fluence)

add_executable(both_solvers both_solvers.cpp)
target_link_libraries(both_solvers PRIVATE fluence::fluence)
