# Rays through detectors, against Geant4's navigator.
function(add_comparison name)
  add_python_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py ${ARGN})
endfunction()

set(reference_detectors atlas-tilecal-testbeam cmse four-levels lhcb-calorimeters multi-level solids
  tilecal-plug)
list(TRANSFORM reference_detectors REPLACE ".+" "${FLUENCE_REFERENCE_DIR}/geometry/\\0.gdml")
add_comparison(geant4.rays ${reference_detectors}
  --stored=${FLUENCE_REFERENCE_DIR}/reference/geant4/rays)

# Our own detectors have the solids and structures that those lack.
file(GLOB detectors CONFIGURE_DEPENDS detectors/*.gdml detectors/modules/*.gdml)
add_comparison(geant4.stored ${detectors} --stored=${CMAKE_CURRENT_SOURCE_DIR}/rays)

add_comparison(geant4.navigator ${detectors} --geant4=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/geant4_trace)
# Geant4 looks for modules in the working directory.
set(modules ${CMAKE_CURRENT_SOURCE_DIR}/detectors/modules)
set_tests_properties(geant4.navigator PROPERTIES LABELS geant4 WORKING_DIRECTORY ${modules})

# Geant4's own package file insists on all that it was built with, down to OpenGL, and on a zlib and
# an HDF5 that may not be ours. The navigator needs only these libraries.
set(hints ${Geant4_ROOT})
if(Geant4_DIR)
  list(APPEND hints ${Geant4_DIR}/../../..)
endif()
find_path(GEANT4_INCLUDE G4GDMLParser.hh HINTS ${hints} PATH_SUFFIXES include/Geant4 Geant4)
set(geant4_libraries)
foreach(names G4gdml G4geometry G4global "G4clhep;CLHEP" xerces-c)
  list(GET names 0 name)
  find_library(GEANT4_${name} NAMES ${names} HINTS ${hints} PATH_SUFFIXES lib lib64)
  list(APPEND geant4_libraries ${GEANT4_${name}})
endforeach()

if(GEANT4_INCLUDE AND NOT geant4_libraries MATCHES "NOTFOUND")
  add_executable(geant4_trace geant4_trace.cpp)
  fluence_configure(geant4_trace)
  target_include_directories(geant4_trace SYSTEM PRIVATE ${GEANT4_INCLUDE} ${GEANT4_INCLUDE}/..)
  target_link_libraries(geant4_trace PRIVATE ${geant4_libraries})
  # conda-forge's build needs the newer libstdc++ that lies beside it, where the loader finds it.
  target_link_options(geant4_trace PRIVATE LINKER:--allow-shlib-undefined)
else()
  if(hints)
    message(WARNING "Geant4 with GDML was not found in ${hints}, so geant4.navigator is disabled")
  endif()
  set_tests_properties(geant4.navigator PROPERTIES DISABLED ON)
endif()

# conda's Geant4 finds its data by the variables that activating its environment would set.
set(geant4_data)
cmake_path(SET CONDA_PREFIX NORMALIZE ${GEANT4_INCLUDE}/../..)
file(GLOB scripts ${CONDA_PREFIX}etc/conda/activate.d/*geant4-data*.sh)
foreach(script IN LISTS scripts)
  file(STRINGS ${script} line REGEX "^export G4")
  string(CONFIGURE "${line}" line)
  string(REPLACE "export " "" line "${line}")
  list(APPEND geant4_data ${line})
endforeach()

if(TARGET fluence::geant4)
  include(offload.cmake)
endif()
if(TARGET calorimeter)
  include(example.cmake)
endif()
