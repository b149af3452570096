fluence_module(acceleration
  SOURCES iteration_error.cpp multigrid/aggregation.cpp multigrid/hierarchy.cpp multigrid/network.cpp
  USES fluence_state)
fluence_kernel_sources(fluence_acceleration
  accelerator.cpp anderson.cpp diffusion.cpp multigrid/multigrid.cpp)
