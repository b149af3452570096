fluence_test(mesh SOURCES gmsh_test.cpp mesh_test.cpp USES fluence_mesh)
fluence_fuzzer(msh fluence_mesh)
