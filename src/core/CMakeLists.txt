find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

fluence_module(core
  SOURCES control_groups.cpp cpus.cpp encoding.cpp error.cpp host_memory.cpp progress.cpp text.cpp
    text_file.cpp threads.cpp
  USES fmt::fmt HIDES Threads::Threads ZLIB::ZLIB)
