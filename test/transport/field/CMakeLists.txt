fluence_test(field OPTIMISED SOURCES flight_test.cpp input_test.cpp map_file_test.cpp
  USES fluence_field fluence_physics)
fluence_test(field_tracks OPTIMISED SOURCES tracks_test.cpp USES fluence_transport fluence_test_device)
