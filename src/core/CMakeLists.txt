find_package(ICU REQUIRED COMPONENTS uc data)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

fluence_module(core
  SOURCES control_groups.cpp cpus.cpp error.cpp host_memory.cpp log.cpp pages.cpp progress.cpp
    text.cpp text_file.cpp threads.cpp unicode.cpp
  USES fmt::fmt HIDES ICU::uc ICU::data Threads::Threads ZLIB::ZLIB)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
fluence_embed(fluence_core ${PROJECT_SOURCE_DIR}/data/elements.txt) # both solvers need atomic weights
