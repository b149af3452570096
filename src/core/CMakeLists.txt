find_package(Threads REQUIRED)

fluence_module(core
  SOURCES control_groups.cpp cpus.cpp error.cpp host_memory.cpp progress.cpp text.cpp threads.cpp
  USES fmt::fmt-header-only HIDES Threads::Threads)
