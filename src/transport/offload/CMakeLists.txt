find_package(Threads REQUIRED)

fluence_module(offload COLD
  SOURCES device_turn.cpp event.cpp light_service.cpp log_reader.cpp result_accumulator.cpp
          service.cpp settings.cpp stepper.cpp work_queue.cpp worker.cpp
  USES fluence_transport HIDES Threads::Threads)
fluence_kernel_sources(fluence_offload launch_muons.cpp launcher.cpp log_store.cpp)
