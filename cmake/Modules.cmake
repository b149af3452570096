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

# fluence_precompile(NAME HEADER... [USES dependencies]): a target that holds the standard library's
# common headers and these, precompiled for fluence_unoptimised.
function(fluence_precompile name)
  if(NOT FLUENCE_QUICK_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    return()  # GCC's builds are left to find the includes that a source lacks
  endif()
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  fluence_configure(${name})
  target_compile_options(${name} PRIVATE -O0 -fPIC)
  target_link_libraries(${name} PRIVATE fmt::fmt ${ARG_USES})
  target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp
    ${ARG_UNPARSED_ARGUMENTS})
endfunction()

# fluence_unoptimised(TARGET HEADERS), where HEADERS is a name that fluence_precompile was given.
function(fluence_unoptimised target headers)
  target_compile_options(${target} PRIVATE -O0)
  if(TARGET ${headers})
    target_compile_options(${target} PRIVATE -fPIC)  # Clang wants the options that they had
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
endfunction()

# Small runs spend little time in a cold target, so a quick sanitized build does not optimise it.
function(fluence_cold target)
  if(FLUENCE_QUICK_BUILD AND FLUENCE_SANITIZE)
    fluence_unoptimised(${target} fluence_headers)
  endif()
endfunction()

# fluence_module(NAME [COLD] SOURCES ... [USES public dependencies] [HIDES private dependencies])
function(fluence_module name)
  cmake_parse_arguments(ARG "COLD" "" "SOURCES;USES;HIDES" ${ARGN})
  add_library(fluence_${name} STATIC ${ARG_SOURCES})
  fluence_configure(fluence_${name})
  target_include_directories(fluence_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(fluence_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_HIDES})
  if(ARG_COLD)
    fluence_cold(fluence_${name})
  endif()
endfunction()
