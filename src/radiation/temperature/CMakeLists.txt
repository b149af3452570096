fluence_module(temperature USES fluence_state)
fluence_kernel_sources(fluence_temperature compton.cpp deficits.cpp limiter.cpp matter.cpp)
