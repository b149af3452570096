add_subdirectory(mesh)
add_subdirectory(quadrature)
add_subdirectory(material)
add_subdirectory(problem)
add_subdirectory(output)
add_subdirectory(domain)
add_subdirectory(coverage)
add_subdirectory(state)
add_subdirectory(sweep)
add_subdirectory(temperature)
add_subdirectory(acceleration)

fluence_module(radiation COLD
  SOURCES diagnostics/boundary_flows.cpp diagnostics/emitters.cpp diagnostics/ray_segments.cpp
          diagnostics/ray_tracer.cpp diagnostics/recorder.cpp diagnostics/reduced_rays.cpp
          memory_plan.cpp memory_plan_text.cpp model/conditions.cpp model/model.cpp
          model/shared_fault.cpp model/size_limits.cpp scaling/forecast.cpp
          scaling/simulated_acceleration.cpp scaling/simulated_ranks.cpp
          scaling/simulated_sweep.cpp scaling/step_profile.cpp
          simulation.cpp simulation_checkpoint.cpp simulation_coverage.cpp
          time/integrator.cpp time/step_controller.cpp time/step_error.cpp time/stepper.cpp
          time/stepper_changes.cpp
  USES fluence_acceleration fluence_coverage fluence_radiation_output fluence_sweep fluence_temperature)
fluence_kernel_sources(fluence_radiation model/monitor.cpp model/opacities.cpp time/extrapolator.cpp)

add_subdirectory(coupling)
