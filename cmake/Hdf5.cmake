# Finds HDF5, as the target fluence_hdf5. A parallel one is preferred if it uses the MPI that was
# found; -DHDF5_PREFER_PARALLEL=OFF or ON overrules that.

# Sets `result` to whether the programs that an HDF5 compiler wrapper makes load our MPI library.
function(fluence_hdf5_shares_mpi result wrapper)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/hdf5_probe)
  file(WRITE ${probe}/probe.c "#include <hdf5.h>\nint main(void) { return H5open(); }\n")
  execute_process(COMMAND ${wrapper} -shlib probe.c -o probe WORKING_DIRECTORY ${probe}
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    execute_process(COMMAND ldd ${probe}/probe OUTPUT_VARIABLE loaded ERROR_QUIET)
  endif()
  string(REGEX MATCHALL "/[^ \n]*/libmpi[^ \n]*" loaded "${loaded}")
  set(${result} OFF PARENT_SCOPE)
  foreach(theirs IN LISTS loaded)
    file(REAL_PATH ${theirs} theirs)
    foreach(ours IN LISTS MPI_C_LIBRARIES)
      file(REAL_PATH ${ours} ours)
      if(theirs STREQUAL ours)
        set(${result} ON PARENT_SCOPE)
      endif()
    endforeach()
  endforeach()
endfunction()

if(NOT DEFINED HDF5_PREFER_PARALLEL AND NOT HDF5_C_COMPILER_EXECUTABLE)
  find_program(fluence_hdf5_wrapper NAMES h5pcc h5cc NAMES_PER_DIR NO_CACHE
    HINTS ${HDF5_ROOT} ENV HDF5_ROOT PATH_SUFFIXES bin)
  if(fluence_hdf5_wrapper MATCHES "h5pcc$")
    fluence_hdf5_shares_mpi(fluence_shares_mpi ${fluence_hdf5_wrapper})
    set(HDF5_PREFER_PARALLEL ${fluence_shares_mpi} CACHE BOOL "Write files by MPI-IO")
  endif()
endif()
find_package(HDF5 1.10.3 REQUIRED COMPONENTS C)

add_library(fluence_hdf5 INTERFACE)
target_link_libraries(fluence_hdf5 INTERFACE HDF5::HDF5)
if(HDF5_IS_PARALLEL)
  target_link_libraries(fluence_hdf5 INTERFACE MPI::MPI_C)
  message(STATUS "Fluence: parallel HDF5, so ranks write by MPI-IO")
else()
  message(STATUS "Fluence: serial HDF5, so ranks write through rank 0")
endif()
