# The offload, under each of Geant4's run managers.
add_test_program(geant4_offload
  SOURCES offload_application.cpp offload_detector.cpp offload_test.cpp USES fluence::geant4)
foreach(manager Serial MT Tasking)
  string(TOLOWER geant4.offload.${manager} name)
  add_test(NAME ${name} COMMAND test_geant4_offload)
  set_tests_properties(${name} PROPERTIES LABELS geant4 TIMEOUT 300
    ENVIRONMENT "G4RUN_MANAGER_TYPE=${manager};${geant4_data}")
endforeach()

# What an application's scorers and actions see, against what they see in Geant4 alone.
add_test_program(geant4_replay SOURCES replay_application.cpp replay_test.cpp USES fluence::geant4)
add_test(NAME geant4.replay COMMAND test_geant4_replay)
set_tests_properties(geant4.replay PROPERTIES LABELS geant4 TIMEOUT 300 ENVIRONMENT "${geant4_data}")

# Likewise for the sensors of light.
add_test_program(geant4_light SOURCES light_test.cpp USES fluence::geant4)
add_test(NAME geant4.light COMMAND test_geant4_light)
set_tests_properties(geant4.light PROPERTIES LABELS geant4 TIMEOUT 300 ENVIRONMENT "${geant4_data}")
