# A project of its own, which Fluence's build leaves out:
#   cmake -S validation/dosimetry/geant4 -B build/slabs -DGeant4_ROOT=GEANT4_PREFIX
cmake_minimum_required(VERSION 3.22)
project(Slabs LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(${CMAKE_CURRENT_SOURCE_DIR}/../../../cmake/Geant4.cmake)
set(gdml)
fluence_find_geant4_library(gdml G4gdml)
fluence_find_geant4_library(gdml xerces-c)
if(NOT TARGET fluence_geant4_kernel OR gdml MATCHES "NOTFOUND")
  message(FATAL_ERROR "This needs Geant4 11 with GDML, in Geant4_ROOT")
endif()

add_executable(slabs slabs.cpp)
target_compile_features(slabs PRIVATE cxx_std_20)
target_link_libraries(slabs PRIVATE fluence_geant4_kernel ${gdml})
