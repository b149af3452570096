# What `cmake --install` and CPack give: the program, the library with its headers and its CMake
# package, the example inputs, the job scripts and the manual.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# What is installed may run on another machine, so it has AVX2 only if that was asked for. The linker
# takes these objects in place of those in the sweep's archive.
set(portable_objects)
if(FLUENCE_AVX2 STREQUAL auto AND FLUENCE_HAS_AVX2)
  get_target_property(sources fluence_sweep_kernels SOURCES)
  get_target_property(dependencies fluence_sweep_kernels LINK_LIBRARIES)
  list(TRANSFORM sources PREPEND src/radiation/sweep/)
  add_library(fluence_portable_sweep OBJECT ${sources})
  fluence_configure(fluence_portable_sweep)
  target_link_libraries(fluence_portable_sweep PRIVATE ${dependencies})
  set_target_properties(fluence_portable_sweep PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(portable_objects $<TARGET_OBJECTS:fluence_portable_sweep>)
endif()

# Gives a target all of Fluence. It finds other libraries where the build did, wherever it is moved.
function(fluence_installable target)
  target_sources(${target} PRIVATE ${portable_objects})
  target_link_libraries(${target} PRIVATE fluence_app)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME fluence INSTALL_RPATH_USE_LINK_PATH ON
    RUNTIME_OUTPUT_DIRECTORY installable LIBRARY_OUTPUT_DIRECTORY installable)
endfunction()

add_executable(fluence_program $<TARGET_OBJECTS:fluence>)
fluence_installable(fluence_program)
install(TARGETS fluence_program)
install(DIRECTORY examples inputs jobscripts DESTINATION ${CMAKE_INSTALL_DATADIR}/fluence
  USE_SOURCE_PERMISSIONS)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/fluence)
install(DIRECTORY docs DESTINATION ${manual})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${manual})
install(FILES data/README.md DESTINATION ${manual}/data)
install(FILES validation/README.md DESTINATION ${manual}/validation)

if(FLUENCE_KOKKOS_IS_FIXED)
  message(WARNING "Fluence's program will be installed without its library, which needs a Kokkos "
    "built with -DCMAKE_POSITION_INDEPENDENT_CODE=ON")
else()
  # Being shared, it hides its dependencies: a project that links it need not find them, or use nvcc.
  add_library(fluence_shared SHARED $<TARGET_OBJECTS:fluence_app> $<TARGET_OBJECTS:fluence_library>)
  fluence_installable(fluence_shared)
  target_link_options(fluence_shared PRIVATE LINKER:--exclude-libs,ALL
    INTERFACE LINKER:--allow-shlib-undefined)
  target_link_libraries(fluence_shared INTERFACE ${FLUENCE_CONDA_RUNTIME})
  target_compile_features(fluence_shared INTERFACE cxx_std_20)
  set_target_properties(fluence_shared PROPERTIES EXPORT_NAME fluence
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/fluence)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Fluence)
  install(TARGETS fluence_shared EXPORT Fluence INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${headers})
  install(DIRECTORY include/fluence/ DESTINATION ${headers})

  if(TARGET fluence_geant4)
    # It brings no Geant4 with it: the application has found its own, which must be the same.
    add_library(fluence_geant4_library SHARED $<TARGET_OBJECTS:fluence_geant4>)
    target_link_libraries(fluence_geant4_library PRIVATE fluence_geant4
      INTERFACE ${FLUENCE_CONDA_RUNTIME})
    target_link_options(fluence_geant4_library PRIVATE LINKER:--exclude-libs,ALL
      INTERFACE LINKER:--allow-shlib-undefined)
    target_compile_features(fluence_geant4_library INTERFACE cxx_std_17)
    set_target_properties(fluence_geant4_library PROPERTIES EXPORT_NAME geant4
      OUTPUT_NAME fluence_geant4 LIBRARY_OUTPUT_DIRECTORY installable INSTALL_RPATH_USE_LINK_PATH ON
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    install(TARGETS fluence_geant4_library EXPORT Fluence INCLUDES DESTINATION ${headers})
    install(FILES src/geant4/offload.hpp DESTINATION ${headers}/geant4)
    install(FILES cmake/Geant4.cmake DESTINATION ${package})
  endif()

  install(EXPORT Fluence NAMESPACE fluence:: FILE FluenceTargets.cmake DESTINATION ${package})
  write_basic_package_version_file(FluenceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/FluenceConfig.cmake ${PROJECT_BINARY_DIR}/FluenceConfigVersion.cmake
    DESTINATION ${package})
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME fluence)
set(CPACK_PACKAGE_FILE_NAME fluence-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-${FLUENCE_RUNTIME})
set(CPACK_PACKAGE_CONTACT "The Fluence developers")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/[.]venv/" "${PROJECT_SOURCE_DIR}/build[^/]*/")
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
