# The offload against Geant4 alone, through the example application.

set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/analysis:${PROJECT_SOURCE_DIR} ${geant4_data})
foreach(cases Agreement Events Faults)
  string(TOLOWER geant4.example.${cases} name)
  add_python_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py ${cases}
    --example=$<TARGET_FILE:calorimeter>)
  set_tests_properties(${name} PROPERTIES LABELS geant4 ENVIRONMENT "${environment}")
endforeach()
