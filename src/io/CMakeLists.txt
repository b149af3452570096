find_package(tomlplusplus REQUIRED)

fluence_module(io SOURCES atomic_file.cpp csv.cpp document.cpp hdf5_file.cpp input.cpp quantity.cpp
  result_file.cpp scratch_file.cpp
  USES fluence_core fluence_parallel HIDES tomlplusplus::tomlplusplus fluence_hdf5)

find_package(ZLIB REQUIRED)
target_sources(fluence_io PRIVATE checkpoint.cpp hdf5_objects.cpp shared_file.cpp)
target_link_libraries(fluence_io PRIVATE ZLIB::ZLIB)

find_package(PNG REQUIRED)
target_sources(fluence_io PRIVATE picture.cpp xml.cpp)
target_link_libraries(fluence_io PRIVATE PNG::PNG)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_sources(fluence_io PRIVATE settings.cpp sha256.cpp)
target_link_libraries(fluence_io PRIVATE OpenSSL::Crypto)
