fluence_module(core SOURCES error.cpp progress.cpp text.cpp USES fmt::fmt-header-only)
