fluence_module(sweep SOURCES angular_flux.cpp schedule.cpp USES fluence_state)
fluence_kernel_sources(fluence_sweep sweeper.cpp)
