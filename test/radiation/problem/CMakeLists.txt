fluence_test(problem SOURCES problem_test.cpp USES fluence_problem)
fluence_fuzzer(radiation_input fluence_problem)
