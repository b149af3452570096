find_package(CLI11 REQUIRED)

fluence_module(app SOURCES build.cpp check.cpp checkpoints.cpp failure.cpp identity.cpp inspect.cpp
  provenance.cpp radiation_job.cpp run.cpp signals.cpp slice.cpp timings.cpp trace.cpp
  transport_job.cpp array_task.cpp output_files.cpp merge.cpp merged_provenance.cpp restart.cpp
  USES fluence_merge fluence_radiation fluence_transport)

# The commit is looked up at every build, and a new one recompiles build.cpp alone.
set(commit_header ${CMAKE_CURRENT_BINARY_DIR}/fluence_commit.hpp)
set(find_commit ${CMAKE_COMMAND} -DOUTPUT=${commit_header} -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)
execute_process(COMMAND ${find_commit})
add_custom_target(fluence_commit COMMAND ${find_commit} BYPRODUCTS ${commit_header} VERBATIM)
add_dependencies(fluence_app fluence_commit)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
foreach(language CUDA HIP)
  if(CMAKE_${language}_COMPILER_VERSION)
    string(APPEND compiler ", ${language} ${CMAKE_${language}_COMPILER_VERSION}")
  endif()
endforeach()
set_source_files_properties(build.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  COMPILE_DEFINITIONS "FLUENCE_VERSION=\"${PROJECT_VERSION}\";FLUENCE_COMPILER=\"${compiler}\"")

add_library(fluence::fluence ALIAS fluence_app)

add_executable(fluence main.cpp)
fluence_configure(fluence)
target_link_libraries(fluence PRIVATE fluence::fluence CLI11::CLI11)
