fluence_test(matter SOURCES matter_test.cpp USES fluence_matter)
