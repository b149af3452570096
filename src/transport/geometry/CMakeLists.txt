fluence_module(geometry SOURCES solid.cpp USES fluence_core)
