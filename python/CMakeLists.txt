# The extension fluence._core. pip installs it beside the package's modules. In a build folder,
# links to those make python/ a place to import from.

Python_add_library(fluence_python MODULE WITH_SOABI
  src/module.cpp src/pictures.cpp
  src/radiation.cpp src/transport.cpp)
fluence_configure(fluence_python)
target_link_libraries(fluence_python PRIVATE fluence_shower_picture pybind11::headers)
target_link_options(fluence_python PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(fluence_python PRIVATE -O1)  # it only passes calls on, and compiles slowly
set(package ${CMAKE_CURRENT_BINARY_DIR}/fluence)
set_target_properties(fluence_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS fluence_python DESTINATION fluence COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS fluence/*.py* fluence/py.typed)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/analysis/fluence_analysis
  ${CMAKE_CURRENT_BINARY_DIR}/fluence_analysis SYMBOLIC)
