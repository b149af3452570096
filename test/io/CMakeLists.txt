find_package(ZLIB REQUIRED)

fluence_test(io SOURCES csv_test.cpp files_test.cpp input_test.cpp USES fluence_io ZLIB::ZLIB)
fluence_fuzzer(csv fluence_field fluence_problem fluence_source)

fluence_test(output_claim SOURCES output_claim_test.cpp USES fluence_io)

add_test_program(shared_file SOURCES shared_file_test.cpp USES fluence_io)

# Only a parallel HDF5 has both ways of writing.
add_ranks_test(shared_file.through_root test_shared_file FLUENCE_MPI_IO=0)
if(HDF5_IS_PARALLEL)
  add_ranks_test(shared_file.mpi_io test_shared_file FLUENCE_MPI_IO=1)
endif()
