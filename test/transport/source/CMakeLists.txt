fluence_test(source SOURCES source_test.cpp USES fluence_source)
