fluence_test(problem SOURCES enclosure_test.cpp problem_test.cpp USES fluence_problem)
fluence_fuzzer(radiation_input fluence_problem)
