find_package(tomlplusplus REQUIRED)

fluence_module(io SOURCES atomic_file.cpp csv.cpp document.cpp input.cpp quantity.cpp result_file.cpp
  USES fluence_core HIDES tomlplusplus::tomlplusplus HDF5::HDF5)
if(HDF5_IS_PARALLEL)
  target_link_libraries(fluence_io PRIVATE MPI::MPI_C)  # its headers include MPI's
endif()
