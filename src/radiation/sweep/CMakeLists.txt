fluence_module(sweep
  SOURCES device_sweep_plan.cpp exchange/message_plan.cpp schedule/angle_order.cpp
          schedule/corner_order.cpp
          schedule/level_sorter.cpp schedule/levels.cpp schedule/pair_schedule.cpp
          schedule/pipeline.cpp schedule/schedule.cpp schedule/sweep_plan.cpp
          schedule/task_graph.cpp schedule/task_scheduler.cpp storage/angular_flux.cpp
          storage/spill.cpp sweep_kernels.cpp sweeper_changes.cpp
  USES fluence_state)
fluence_kernel_sources(fluence_sweep cell/corner_kernels.cpp cell/reduced_stage.cpp cell/stage.cpp
  exchange/boundary_flux.cpp exchange/flux_exchange.cpp radiative_flux.cpp
  storage/angle_copy.cpp storage/stored_zones.cpp sweeper.cpp)

if(FLUENCE_RUNTIME STREQUAL host)
  if(NOT CMAKE_CROSSCOMPILING)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs("int main() { return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")); }"
      FLUENCE_HAS_AVX2)
  endif()
  set(FLUENCE_AVX2 auto CACHE STRING
    "Sweep with AVX2 and FMA: ON, OFF, or auto, which is where this CPU has it, but not in what is installed")
  if(FLUENCE_AVX2 AND (FLUENCE_HAS_AVX2 OR NOT FLUENCE_AVX2 STREQUAL auto))
    target_compile_options(fluence_sweep_kernels PRIVATE -mavx2 -mfma)
  endif()
endif()
