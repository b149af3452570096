# A project of its own that links an installed Fluence:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(Hydro LANGUAGES CXX)

if(NOT TARGET fluence::fluence)
  find_package(Fluence 0.1 REQUIRED)
endif()

add_executable(hydro main.cpp)
target_link_libraries(hydro PRIVATE fluence::fluence)
