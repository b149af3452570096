fluence_test(tally OPTIMISED SOURCES mesh_test.cpp tally_test.cpp variants_test.cpp voxel_mass_test.cpp
  USES fluence_transport fluence_test_device)
fluence_kernel_sources(test_tally kernels.cpp)
