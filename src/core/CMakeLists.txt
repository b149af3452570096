fluence_module(core SOURCES error.cpp text.cpp USES fmt::fmt-header-only)
