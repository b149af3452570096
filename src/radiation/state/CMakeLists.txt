fluence_module(state SOURCES state.cpp USES fluence_domain)
