fluence_test(geometry REFERENCE SOURCES navigator_test.cpp
  USES fluence_gdml fluence_physics)
