# Fluence builds this when it finds Geant4. It is also a project of its own, given an installed one:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=FLUENCE_PREFIX -DGeant4_ROOT=GEANT4_PREFIX
cmake_minimum_required(VERSION 3.22)
project(Calorimeter LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_package(Fluence 0.1 REQUIRED)
  include(${Fluence_DIR}/Geant4.cmake)  # in place of find_package(Geant4); it says why
  if(NOT TARGET fluence::geant4 OR NOT TARGET fluence_geant4_kernel)
    message(FATAL_ERROR "This needs a Fluence built with Geant4, and that Geant4 in Geant4_ROOT")
  endif()
  find_package(HDF5 1.10 REQUIRED COMPONENTS C)
  set(hdf5 HDF5::HDF5)
  set(lacking FATAL_ERROR)
else()
  set(hdf5 fluence_hdf5)
  set(lacking WARNING)
endif()

find_package(CLI11 REQUIRED)
find_package(HepMC3 QUIET)
set(gdml)
fluence_find_geant4_library(gdml G4gdml)
fluence_find_geant4_library(gdml xerces-c)
if(NOT HepMC3_FOUND OR gdml MATCHES "NOTFOUND")
  message(${lacking} "The Geant4 example is not built: it needs HepMC3, and a Geant4 with GDML")
  return()
endif()

add_executable(calorimeter actions.cpp detector.cpp main.cpp options.cpp output.cpp physics.cpp
  primaries.cpp sensors.cpp)
target_compile_features(calorimeter PRIVATE cxx_std_20)
target_include_directories(calorimeter SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
target_link_libraries(calorimeter PRIVATE fluence::geant4 fluence_geant4_kernel ${gdml} ${hdf5}
  ${HEPMC3_LIB} CLI11::CLI11)
if(NOT PROJECT_IS_TOP_LEVEL)
  fluence_configure(calorimeter)
endif()
