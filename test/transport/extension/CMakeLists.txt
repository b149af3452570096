# Follows docs/extending.md: adds the example's header and its line in the list of processes, in a folder
# that hides those of src/, and compiles again the libraries that depend on that list.
set(overlay ${CMAKE_CURRENT_BINARY_DIR}/overlay)
set(list_file ${PROJECT_SOURCE_DIR}/src/transport/physics/processes.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list_file})
file(READ ${list_file} text)
string(REPLACE "MuonCapture>;" "MuonCapture, GiantResonance>;" text "${text}")
string(REPLACE "#pragma once\n" "#pragma once\n#include \"transport/physics/giant_resonance.hpp\"\n"
  text "${text}")
file(CONFIGURE OUTPUT ${overlay}/transport/physics/processes.hpp CONTENT "${text}" @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/examples/process/giant_resonance.hpp
  ${overlay}/transport/physics/giant_resonance.hpp COPYONLY)

fluence_test(added_process SOURCES added_process_test.cpp USES fluence_transport fluence_test_device)
target_include_directories(test_added_process BEFORE PRIVATE ${overlay})

foreach(module physics stepping stepping_kernels transport)
  get_target_property(folder fluence_${module} SOURCE_DIR)
  get_target_property(sources fluence_${module} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(extended_${module} OBJECT ${sources})
  fluence_configure(extended_${module})
  target_include_directories(extended_${module} BEFORE PRIVATE ${overlay})
  target_link_libraries(extended_${module} PRIVATE fluence_transport fluence_kernels)
  target_compile_options(extended_${module} PRIVATE -O0)  # in a fifth of the time
  target_compile_definitions(extended_${module} PRIVATE FLUENCE_TWO_SOLID_SETS)
  set_target_properties(extended_${module} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(test_added_process PRIVATE $<TARGET_OBJECTS:extended_${module}>)
endforeach()
