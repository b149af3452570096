fluence_module(sweep
  SOURCES angular_flux.cpp corner_order.cpp itinerary.cpp leveller.cpp levels.cpp relay.cpp
          router.cpp schedule.cpp spill.cpp tour.cpp
  USES fluence_state)
fluence_kernel_sources(fluence_sweep angle_copy.cpp boundary_flux.cpp stage.cpp sweeper.cpp)

if(FLUENCE_RUNTIME STREQUAL host)
  if(NOT CMAKE_CROSSCOMPILING)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" FLUENCE_HAS_AVX2)
  endif()
  set(FLUENCE_AVX2 auto CACHE STRING
    "Sweep with AVX2: ON, OFF, or auto, which is where this CPU has it, but not in what is installed")
  if(FLUENCE_AVX2 AND (FLUENCE_HAS_AVX2 OR NOT FLUENCE_AVX2 STREQUAL auto))
    target_compile_options(fluence_sweep_kernels PRIVATE -mavx2)
  endif()
endif()
