fluence_test(io SOURCES files_test.cpp input_test.cpp USES fluence_io)
