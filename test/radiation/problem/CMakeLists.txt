fluence_test(problem SOURCES problem_test.cpp USES fluence_problem)
