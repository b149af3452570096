fluence_module(matter SOURCES capacity_fit.cpp heat.cpp USES fluence_core)
