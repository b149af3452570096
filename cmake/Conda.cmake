# conda-forge's libraries are built with a recent GCC, and need its libstdc++, which the environment
# holds. That one also serves an older compiler's code, so whatever links Fluence takes it.
# Sets FLUENCE_CONDA_RUNTIME to what must be linked: nothing, unless the libraries come from conda.

cmake_path(SET prefix NORMALIZE "${fmt_DIR}/../../..")
set(FLUENCE_CONDA_RUNTIME)
if(EXISTS ${prefix}conda-meta AND EXISTS ${prefix}lib/libstdc++.so.6)
  message(STATUS "Fluence: libraries and libstdc++ from ${prefix}")
  # A compiler's module puts its libstdc++ on LD_LIBRARY_PATH, which only the older tag overrules.
  set(FLUENCE_CONDA_RUNTIME ${prefix}lib/libstdc++.so.6 -Wl,--disable-new-dtags)
  # Else the first h5cc on PATH would decide, and it may be the system's.
  if(NOT DEFINED HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT})
    set(HDF5_ROOT ${prefix})
  endif()
endif()
