# Chooses where kernels run. Sets:
#   FLUENCE_LAUNCHER  kokkos or cuda (the native launcher)
#   FLUENCE_RUNTIME   host or cuda: who owns memory, events and the stream

set(FLUENCE_GPU auto CACHE STRING "GPU back end: auto, cuda, hip or off")
set_property(CACHE FLUENCE_GPU PROPERTY STRINGS auto cuda hip off)
string(TOLOWER "${FLUENCE_GPU}" gpu)
if(NOT gpu MATCHES "^(auto|cuda|hip|off)$")
  message(FATAL_ERROR "FLUENCE_GPU is '${FLUENCE_GPU}'; use auto, cuda, hip or off")
elseif(gpu STREQUAL hip)
  message(FATAL_ERROR "This version has no HIP back end; use -DFLUENCE_GPU=cuda or off")
endif()

find_package(Kokkos QUIET)

# The compute capabilities of this machine's GPUs, such as 80;90.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE listing RESULT_VARIABLE listing_failed ERROR_QUIET)
set(local_gpus)
if(NOT listing_failed)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" local_gpus "${listing}")
  string(REPLACE "." "" local_gpus "${local_gpus}")
  list(REMOVE_DUPLICATES local_gpus)
endif()

set(FLUENCE_LAUNCHER kokkos)
set(FLUENCE_RUNTIME host)
if("CUDA" IN_LIST Kokkos_DEVICES AND NOT gpu STREQUAL off)
  set(FLUENCE_RUNTIME cuda)
elseif(gpu STREQUAL cuda OR (gpu STREQUAL auto AND local_gpus))
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
  if(CMAKE_CUDA_COMPILER)
    set(FLUENCE_LAUNCHER cuda)
    set(FLUENCE_RUNTIME cuda)
  elseif(gpu STREQUAL cuda)
    message(FATAL_ERROR "FLUENCE_GPU=cuda needs nvcc; put it on PATH or set CUDACXX")
  else()
    message(WARNING "This machine has a GPU but no nvcc on PATH, so Fluence will use the CPU")
  endif()
endif()

if(FLUENCE_LAUNCHER STREQUAL cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    if(NOT local_gpus)
      set(local_gpus 80-real 90)  # A100, H100, and PTX for whatever is newer
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${local_gpus} CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
elseif(NOT Kokkos_FOUND)
  message(FATAL_ERROR "Kokkos was not found; run ./quickstart, or set Kokkos_ROOT")
elseif(FLUENCE_RUNTIME STREQUAL host AND Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  message(FATAL_ERROR "A CPU build needs a Kokkos without a GPU space, and ${Kokkos_DIR} has "
    "${Kokkos_DEVICES}; set Kokkos_ROOT to another")
endif()
if(FLUENCE_RUNTIME STREQUAL cuda)
  find_package(CUDAToolkit REQUIRED)
endif()
message(STATUS "Fluence: ${FLUENCE_LAUNCHER} launcher, ${FLUENCE_RUNTIME} runtime")

# Everything a source that launches kernels needs. Fused multiply-adds are off, as on the host, so
# that an expression rounds alike in whichever kernel it stands. Single precision takes the
# hardware's quick division and root, which are good to two units in the last place.
add_library(fluence_kernels INTERFACE)
set(nvcc_flags --expt-relaxed-constexpr --fmad=false -lineinfo)
if(FLUENCE_LAUNCHER STREQUAL cuda)
  # CMake before 3.25.2 cannot ask nvcc for C++20 itself.
  list(APPEND nvcc_flags -std=c++20 --ftz=true --prec-div=false --prec-sqrt=false
    "$<$<BOOL:${FLUENCE_WERROR}>:--Werror=all-warnings>")
  target_compile_options(fluence_kernels INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
  target_compile_definitions(fluence_kernels INTERFACE FLUENCE_NATIVE_CUDA)
elseif(NOT TARGET trilinos_kokkoscore)
  target_link_libraries(fluence_kernels INTERFACE Kokkos::kokkos)
  if(FLUENCE_RUNTIME STREQUAL cuda)
    # Kokkos's wrapper of nvcc knows those three choices only by this name.
    target_compile_options(fluence_kernels INTERFACE --use_fast_math ${nvcc_flags})
  endif()
else()  # Debian's Kokkos is a part of Trilinos, and its target has the wrong include path
  find_path(FLUENCE_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos REQUIRED)
  target_include_directories(fluence_kernels SYSTEM INTERFACE ${FLUENCE_KOKKOS_INCLUDE_DIR})
  target_link_libraries(fluence_kernels INTERFACE trilinos_kokkoscore)
endif()

# fluence_kernel_sources(TARGET SOURCE...): adds sources that launch kernels to a target.
# They are compiled apart, because Kokkos sends every source of a target that uses it through nvcc.
function(fluence_kernel_sources target)
  get_target_property(dependencies ${target} LINK_LIBRARIES)
  add_library(${target}_kernels OBJECT ${ARGN})
  fluence_configure(${target}_kernels)
  target_link_libraries(${target}_kernels PRIVATE ${dependencies} fluence_kernels)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_kernels>)
  target_link_libraries(${target} INTERFACE $<LINK_ONLY:fluence_kernels>)
  if(FLUENCE_LAUNCHER STREQUAL cuda)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()
