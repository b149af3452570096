fluence_module(tally SOURCES tallies.cpp USES fluence_core)
