# Chooses where kernels run. Sets:
#   FLUENCE_LAUNCHER  kokkos, or cuda or hip (the native launcher)
#   FLUENCE_RUNTIME   host, cuda or hip: who owns memory, events and the stream

set(FLUENCE_GPU auto CACHE STRING "GPU back end: auto, cuda, hip or off")
set_property(CACHE FLUENCE_GPU PROPERTY STRINGS auto cuda hip off)
string(TOLOWER "${FLUENCE_GPU}" gpu)
if(NOT gpu MATCHES "^(auto|cuda|hip|off)$")
  message(FATAL_ERROR "FLUENCE_GPU is '${FLUENCE_GPU}'; use auto, cuda, hip or off")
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

# Likewise AMD's, such as gfx90a. The list has gfx000 for the CPU.
find_program(FLUENCE_HIPCC hipcc PATHS $ENV{ROCM_PATH} /opt/rocm PATH_SUFFIXES bin)
cmake_path(GET FLUENCE_HIPCC PARENT_PATH rocm_bin)
set(in_rocm HINTS ${rocm_bin}/.. $ENV{ROCM_PATH} /opt/rocm PATH_SUFFIXES bin include lib)
find_program(FLUENCE_ROCM_AGENTS rocm_agent_enumerator ${in_rocm})
set(local_amd_gpus)
if(FLUENCE_ROCM_AGENTS)
  execute_process(COMMAND ${FLUENCE_ROCM_AGENTS} OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "gfx[1-9][0-9a-f]+" local_amd_gpus "${listing}")
  list(REMOVE_DUPLICATES local_amd_gpus)
endif()

set(FLUENCE_LAUNCHER kokkos)
set(FLUENCE_RUNTIME host)
if("CUDA" IN_LIST Kokkos_DEVICES AND gpu MATCHES "auto|cuda")
  set(FLUENCE_RUNTIME cuda)
elseif("HIP" IN_LIST Kokkos_DEVICES AND gpu MATCHES "auto|hip")
  set(FLUENCE_RUNTIME hip)
  if(Kokkos_CXX_COMPILER_ID STREQUAL HIPCC)
    # Only the kernels go through hipcc, and the usual compiler, which links, lacks its options.
    set(FLUENCE_HIPCC ${Kokkos_CXX_COMPILER} CACHE FILEPATH "Compiles the kernels" FORCE)
    set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_LINK_OPTIONS "")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(FLUENCE_HIPCC ${CMAKE_CXX_COMPILER} CACHE FILEPATH "Compiles the kernels" FORCE)
  else()
    message(FATAL_ERROR "This Kokkos needs the compiler that built it; configure an empty "
      "directory with -DCMAKE_CXX_COMPILER=${Kokkos_CXX_COMPILER}")
  endif()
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
elseif(gpu STREQUAL hip OR (gpu STREQUAL auto AND local_amd_gpus))
  find_path(FLUENCE_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp ${in_rocm})
  if(FLUENCE_HIPCC AND FLUENCE_ROCPRIM_INCLUDE_DIR)
    set(FLUENCE_LAUNCHER hip)
    set(FLUENCE_RUNTIME hip)
  elseif(gpu STREQUAL hip)
    message(FATAL_ERROR "FLUENCE_GPU=hip needs hipcc and rocPRIM; install them, or set ROCM_PATH")
  else()
    message(WARNING "This machine has a GPU but lacks hipcc or rocPRIM, so Fluence will use the CPU")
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
elseif(FLUENCE_LAUNCHER STREQUAL hip)
  if(NOT local_amd_gpus)
    set(local_amd_gpus gfx90a)  # MI210 and MI250
  endif()
  set(CMAKE_HIP_ARCHITECTURES ${local_amd_gpus} CACHE STRING "HIP architectures")
elseif(NOT Kokkos_FOUND)
  message(FATAL_ERROR "Kokkos was not found; run ./quickstart, or set Kokkos_ROOT")
elseif(FLUENCE_RUNTIME STREQUAL host AND Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  message(FATAL_ERROR "A CPU build needs a Kokkos without a GPU space, and ${Kokkos_DIR} has "
    "${Kokkos_DEVICES}; set Kokkos_ROOT to another")
endif()
if(FLUENCE_RUNTIME STREQUAL cuda)
  find_package(CUDAToolkit REQUIRED)
elseif(FLUENCE_RUNTIME STREQUAL hip)
  find_library(FLUENCE_HIP_LIBRARY amdhip64 ${in_rocm} REQUIRED)
  find_path(FLUENCE_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp ${in_rocm} REQUIRED)
endif()
message(STATUS "Fluence: ${FLUENCE_LAUNCHER} launcher, ${FLUENCE_RUNTIME} runtime")

# By default Kokkos builds an archive that cannot go into a shared library.
set(FLUENCE_KOKKOS_IS_FIXED FALSE)
if(FLUENCE_LAUNCHER STREQUAL kokkos AND TARGET Kokkos::kokkoscore)
  get_target_property(kokkos Kokkos::kokkoscore LOCATION)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -shared -o ${PROJECT_BINARY_DIR}/CMakeFiles/kokkos.so
    -Wl,--whole-archive ${kokkos} -Wl,--no-whole-archive,--exclude-libs,ALL
    RESULT_VARIABLE FLUENCE_KOKKOS_IS_FIXED OUTPUT_QUIET ERROR_QUIET)
endif()

# Everything a source that launches kernels needs. Fused multiply-adds are off, as on the host, so
# that an expression rounds alike in whichever kernel it stands. Single precision takes the
# hardware's quick division and root, which are good to two units in the last place.
add_library(fluence_kernels INTERFACE)
set(nvcc_flags --expt-relaxed-constexpr --fmad=false)
# Source lines, for profilers. Those of transport's kernels crash the assembler of CUDA 12.1.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
  list(APPEND nvcc_flags -lineinfo)
endif()
if(FLUENCE_LAUNCHER STREQUAL cuda)
  # CMake before 3.25.2 cannot ask nvcc for C++20 itself.
  list(APPEND nvcc_flags -std=c++20 --ftz=true --prec-div=false --prec-sqrt=false
    "$<$<BOOL:${FLUENCE_WERROR}>:--Werror=all-warnings>")
  target_compile_options(fluence_kernels INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
  # CMake adds this itself only where CUDA is enabled, and not in a project that includes this one.
  target_link_libraries(fluence_kernels INTERFACE $<LINK_ONLY:CUDA::cudart_static>)
elseif(FLUENCE_LAUNCHER STREQUAL hip)
  list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
  target_compile_options(fluence_kernels INTERFACE ${targets})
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
if(FLUENCE_LAUNCHER STREQUAL kokkos)
  target_compile_definitions(fluence_kernels INTERFACE FLUENCE_KOKKOS)
endif()
if(FLUENCE_QUICK_BUILD)
  target_compile_definitions(fluence_kernels INTERFACE FLUENCE_TWO_SOLID_SETS)
endif()
if(FLUENCE_RUNTIME STREQUAL hip)
  # The hardware's atomic addition is unsafe only in the host's memory, where no kernel adds. The
  # project's warning flags were chosen for another compiler.
  target_compile_options(fluence_kernels INTERFACE -munsafe-fp-atomics -Wno-unknown-warning-option
    -fgpu-flush-denormals-to-zero -fno-hip-fp32-correctly-rounded-divide-sqrt)
  target_include_directories(fluence_kernels SYSTEM INTERFACE ${FLUENCE_ROCPRIM_INCLUDE_DIR})
  target_link_libraries(fluence_kernels INTERFACE ${FLUENCE_HIP_LIBRARY})
endif()

add_custom_target(fluence_all_kernels)  # for a check of a back end that compiles nothing else

# fluence_kernel_sources(TARGET SOURCE...): adds sources that launch kernels to a target.
# They are compiled apart, because Kokkos sends every source of a target that uses it through nvcc.
function(fluence_kernel_sources target)
  get_target_property(dependencies ${target} LINK_LIBRARIES)
  set(sources ${ARGN})
  if(FLUENCE_QUICK_BUILD AND FLUENCE_LAUNCHER STREQUAL cuda)  # CMake 3.31 is the first to do this
    list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n")
    list(JOIN sources "" unit)
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${unit}")
  endif()
  add_library(${target}_kernels OBJECT ${sources})
  fluence_configure(${target}_kernels)
  add_dependencies(fluence_all_kernels ${target}_kernels)
  target_link_libraries(${target}_kernels PRIVATE ${dependencies} fluence_kernels)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_kernels>)
  target_link_libraries(${target} INTERFACE $<LINK_ONLY:fluence_kernels>)
  if(FLUENCE_LAUNCHER STREQUAL cuda)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
  elseif(FLUENCE_RUNTIME STREQUAL hip)
    # CMake's HIP language refuses hipcc, and does not find Debian 12's ROCm.
    set_target_properties(${target}_kernels PROPERTIES CXX_COMPILER_LAUNCHER
      "sh;${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_with.sh;${FLUENCE_HIPCC}")
  endif()
endfunction()
