fluence_module(library COLD
  SOURCES build.cpp call.cpp checkpoints.cpp context.cpp failure.cpp identity.cpp
    merged_provenance.cpp output_files.cpp printing.cpp problem.cpp provenance.cpp restart.cpp
    result.cpp result_in_memory.cpp run.cpp timings.cpp validate.cpp
    radiation_job.cpp radiation_solver.cpp
    transport_job.cpp transport_solver.cpp
  USES fluence_coupling fluence_transport)
target_include_directories(fluence_library PUBLIC ${PROJECT_SOURCE_DIR}/include)

# The commit is looked up at every build, and a new one recompiles build.cpp alone.
set(commit_header ${CMAKE_CURRENT_BINARY_DIR}/fluence_commit.hpp)
set(find_commit ${CMAKE_COMMAND} -DOUTPUT=${commit_header} -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)
execute_process(COMMAND ${find_commit})
add_custom_target(fluence_commit COMMAND ${find_commit} BYPRODUCTS ${commit_header} VERBATIM)
add_dependencies(fluence_library fluence_commit)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
foreach(language CUDA HIP)
  if(CMAKE_${language}_COMPILER_VERSION)
    string(APPEND compiler ", ${language} ${CMAKE_${language}_COMPILER_VERSION}")
  endif()
endforeach()
set_source_files_properties(build.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  COMPILE_DEFINITIONS "FLUENCE_VERSION=\"${PROJECT_VERSION}\";FLUENCE_COMPILER=\"${compiler}\"")

# Only Python's plots need it, and with it the offload's kernels.
fluence_module(shower_picture SOURCES shower_picture.cpp USES fluence_library HIDES fluence_offload)
set_target_properties(fluence_shower_picture PROPERTIES EXCLUDE_FROM_ALL ON)
