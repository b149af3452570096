find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

fluence_module(io COLD
  SOURCES atomic_file.cpp cell_numbers.cpp checkpoint.cpp csv.cpp document.cpp hdf5_file.cpp hdf5_objects.cpp
    heading.cpp input.cpp picture.cpp quantity.cpp result_file.cpp scratch_file.cpp settings.cpp sha256.cpp
    shared_file.cpp toml_text.cpp toml_writer.cpp xml.cpp
    claim_owner.cpp output_claim.cpp output_path.cpp result_reader.cpp
    chunk_spool.cpp columns.cpp ragged_lists.cpp spooled_lists.cpp
  USES fluence_core fluence_parallel
  HIDES fluence_hdf5 OpenSSL::Crypto PNG::PNG Threads::Threads tomlplusplus::tomlplusplus ZLIB::ZLIB)
