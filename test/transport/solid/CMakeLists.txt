fluence_test(solid OPTIMISED SOURCES boolean_test.cpp curved_test.cpp faceted_test.cpp simple_test.cpp
  USES fluence_solid fluence_physics)
