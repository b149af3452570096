fluence_module(matter SOURCES heat.cpp USES fluence_core)
