find_package(ZLIB REQUIRED)

fluence_test(core SOURCES core_test.cpp host_memory_test.cpp text_file_test.cpp USES ZLIB::ZLIB)
