fluence_test(mesh SOURCES gmsh_test.cpp mesh_test.cpp USES fluence_mesh)
add_test_program(mesh_ranks SOURCES share_test.cpp USES fluence_mesh)
add_ranks_test(mesh_ranks test_mesh_ranks)
fluence_fuzzer(msh fluence_mesh)
