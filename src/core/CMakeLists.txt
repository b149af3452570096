fluence_module(core SOURCES error.cpp host_memory.cpp progress.cpp text.cpp USES fmt::fmt-header-only)
