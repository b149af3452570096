fluence_test(field SOURCES flight_test.cpp USES fluence_field fluence_physics)
