# Builds that check the program as it runs. Each also turns on the assertions of the project and of
# the standard library.

option(FLUENCE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(FLUENCE_FUZZ "The same, and link the fuzzers with libFuzzer; needs Clang" OFF)

if(FLUENCE_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "FLUENCE_FUZZ needs Clang; configure an empty directory with CXX=clang++")
endif()

if(FLUENCE_SANITIZE OR FLUENCE_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
if(FLUENCE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(FLUENCE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/unchecked.txt)
endif()
