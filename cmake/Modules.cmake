# Each directory of src/ is a static library, so that the link graph states the layering.

# Applies the project's language level and warnings to a target.
function(fluence_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${FLUENCE_WERROR}>>:-Werror>")
  # GCC 12 warns falsely wherever a short literal is added to a string (its bug 105651).
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12[.]")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  endif()
endfunction()

# fluence_module(NAME SOURCES ... [USES public dependencies] [HIDES private dependencies])
function(fluence_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;HIDES" ${ARGN})
  add_library(fluence_${name} STATIC ${ARG_SOURCES})
  fluence_configure(fluence_${name})
  target_include_directories(fluence_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(fluence_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_HIDES})
endfunction()
