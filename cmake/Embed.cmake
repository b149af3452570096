# Builds text files into a target, so that the program needs no data directory at run time.
# This file is both a module and, under `cmake -P`, the script that writes one source file.

if(CMAKE_SCRIPT_MODE_FILE)
  # One string literal compiles far faster than an array of bytes.
  file(READ ${INPUT} text)
  file(WRITE ${OUTPUT}
    "#include <string_view>\n"
    "namespace fluence::embedded {\n"
    "using namespace std::string_view_literals;\n"
    "extern constinit std::string_view const ${NAME} = R\"embedded(${text})embedded\"sv;\n"
    "}\n")
  return()
endif()

# fluence_embed(TARGET FILE ...)
# For each DIRECTORY/NAME.txt, defines `std::string_view const fluence::embedded::NAME`.
function(fluence_embed target)
  foreach(input IN LISTS ARGN)
    cmake_path(GET input STEM name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${input} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
    # Else the unit would name its build folder, and ccache could not share it with another.
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()
