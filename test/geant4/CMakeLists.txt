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

find_package(Geant4 11 QUIET COMPONENTS gdml)
add_comparison(geant4.navigator ${detectors} --geant4=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/geant4_trace)
# Geant4 looks for modules in the working directory.
set(modules ${CMAKE_CURRENT_SOURCE_DIR}/detectors/modules)
set_tests_properties(geant4.navigator PROPERTIES LABELS geant4 WORKING_DIRECTORY ${modules})
if(Geant4_FOUND)
  add_executable(geant4_trace geant4_trace.cpp)
  fluence_configure(geant4_trace)
  target_link_libraries(geant4_trace PRIVATE ${Geant4_LIBRARIES})
else()
  set_tests_properties(geant4.navigator PROPERTIES DISABLED ON)
endif()
