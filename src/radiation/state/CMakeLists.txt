fluence_module(state SOURCES archive.cpp state.cpp state_copy.cpp USES fluence_domain)
fluence_kernel_sources(fluence_state vectors.cpp)
