fluence_module(acceleration SOURCES iteration_error.cpp USES fluence_state)
fluence_kernel_sources(fluence_acceleration accelerator.cpp anderson.cpp diffusion.cpp)
