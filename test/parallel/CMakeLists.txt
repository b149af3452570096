add_test_program(node SOURCES node_test.cpp USES fluence_parallel)
add_ranks_test(node test_node)
