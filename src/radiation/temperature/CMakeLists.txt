fluence_module(temperature USES fluence_state)
fluence_kernel_sources(fluence_temperature deficits.cpp limiter.cpp matter.cpp)
