fluence_test(optical
  SOURCES boundary_test.cpp emission_test.cpp propagation_test.cpp properties_test.cpp
  USES fluence_gdml fluence_optical fluence_test_device)
