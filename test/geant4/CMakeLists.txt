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

# cmake/Geant4.cmake has looked for Geant4.
if(NOT TARGET fluence_geant4_kernel)
  return()
endif()

set(gdml)
fluence_find_geant4_library(gdml G4gdml)
fluence_find_geant4_library(gdml xerces-c)
if(gdml MATCHES "NOTFOUND")
  message(WARNING "This Geant4 has no GDML, so there is no test geant4.navigator")
else()
  add_executable(geant4_trace geant4_trace.cpp)
  fluence_configure(geant4_trace)
  target_link_libraries(geant4_trace PRIVATE ${gdml} fluence_geant4_kernel)
  add_comparison(geant4.navigator ${detectors} --geant4=$<TARGET_FILE:geant4_trace>)
  # Geant4 looks for modules in the working directory.
  set_tests_properties(geant4.navigator PROPERTIES LABELS geant4
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/detectors/modules)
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

include(offload.cmake)
if(TARGET calorimeter)
  include(example.cmake)
endif()
