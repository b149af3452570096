# Looks for Geant4 11 in Geant4_ROOT, beside Geant4_DIR and in the usual places. If it is found, the
# target fluence_geant4_kernel has its headers and the libraries that an application needs.
#
# Geant4's own package file insists on all that it was built with, down to OpenGL, and on a zlib and
# an HDF5 that may not be ours. So it is not read.

set(geant4_hints ${Geant4_ROOT} $ENV{Geant4_ROOT})
if(Geant4_DIR)
  list(APPEND geant4_hints ${Geant4_DIR}/../../.. ${Geant4_DIR}/../..)
endif()

# fluence_find_geant4_library(RESULT NAME...): appends the first that exists, or a -NOTFOUND.
function(fluence_find_geant4_library result name)
  find_library(GEANT4_${name} NAMES ${name} ${ARGN} HINTS ${geant4_hints} PATH_SUFFIXES lib lib64)
  cmake_path(GET GEANT4_${name} PARENT_PATH directory)
  # As a flag, since CMake would warn of each system library that a conda environment also has.
  # Geant4 loads those copies whatever we do.
  set(${result} ${${result}} -Wl,${GEANT4_${name}},-rpath,${directory} PARENT_SCOPE)
endfunction()

find_path(GEANT4_INCLUDE G4VTrackingManager.hh HINTS ${geant4_hints}
  PATH_SUFFIXES include/Geant4 Geant4)
set(geant4_kernel)
foreach(names G4physicslists G4run G4event G4tracking "G4processes;G4processes_core"
        "G4processes_hadronic;G4processes" G4digits_hits G4track G4particles G4geometry G4materials
        G4graphics_reps G4intercoms G4global G4ptl "G4clhep;CLHEP")
  fluence_find_geant4_library(geant4_kernel ${names})
endforeach()

if(GEANT4_INCLUDE AND NOT geant4_kernel MATCHES "NOTFOUND")
  message(STATUS "Fluence: offload from the Geant4 in ${GEANT4_INCLUDE}")
  find_package(Threads REQUIRED)
  add_library(fluence_geant4_kernel INTERFACE)
  target_include_directories(fluence_geant4_kernel SYSTEM INTERFACE ${GEANT4_INCLUDE})
  # Searched last, as it may hold other versions of our own dependencies besides CLHEP.
  target_compile_options(fluence_geant4_kernel INTERFACE -idirafter${GEANT4_INCLUDE}/..)
  target_link_libraries(fluence_geant4_kernel INTERFACE ${geant4_kernel} Threads::Threads)
  # conda-forge's build needs the newer libstdc++ that lies beside it, where the loader finds it.
  target_link_options(fluence_geant4_kernel INTERFACE LINKER:--allow-shlib-undefined)
elseif(geant4_hints)
  message(WARNING "Geant4 11 was not found in ${geant4_hints}, so the offload is not built")
endif()
