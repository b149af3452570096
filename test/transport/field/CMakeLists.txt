fluence_test(field SOURCES flight_test.cpp USES fluence_geometry fluence_physics)
