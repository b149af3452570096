# METIS 5, whose packages carry no CMake configuration. Set METIS_ROOT to choose an installation.
find_path(METIS_INCLUDE_DIR metis.h PATH_SUFFIXES metis)
find_library(METIS_LIBRARY metis)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(METIS REQUIRED_VARS METIS_LIBRARY METIS_INCLUDE_DIR)

if(METIS_FOUND AND NOT TARGET METIS::METIS)
  add_library(METIS::METIS UNKNOWN IMPORTED GLOBAL)
  set_target_properties(METIS::METIS PROPERTIES
    IMPORTED_LOCATION ${METIS_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${METIS_INCLUDE_DIR})

  # From 5.2 on, METIS leaves its utilities in a library of their own.
  find_library(METIS_GKLIB_LIBRARY GKlib)
  if(METIS_GKLIB_LIBRARY)
    target_link_libraries(METIS::METIS INTERFACE ${METIS_GKLIB_LIBRARY})
  endif()
endif()
