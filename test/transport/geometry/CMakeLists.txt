fluence_test(geometry REFERENCE SOURCES inspection_test.cpp navigator_test.cpp
  USES fluence_gdml fluence_physics)
