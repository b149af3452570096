# The offload against Geant4 alone, through the example application.

# conda's Geant4 finds its data by the variables that activating its environment would set.
set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/analysis)
cmake_path(SET CONDA_PREFIX NORMALIZE ${GEANT4_INCLUDE}/../..)
file(GLOB scripts ${CONDA_PREFIX}etc/conda/activate.d/*geant4-data*.sh)
foreach(script IN LISTS scripts)
  file(STRINGS ${script} line REGEX "^export G4")
  string(CONFIGURE "${line}" line)
  string(REPLACE "export " "" line "${line}")
  list(APPEND environment ${line})
endforeach()

foreach(cases Agreement Events Faults)
  string(TOLOWER geant4.example.${cases} name)
  add_python_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py ${cases}
    --example=$<TARGET_FILE:calorimeter>)
  set_tests_properties(${name} PROPERTIES LABELS geant4 ENVIRONMENT "${environment}")
endforeach()
