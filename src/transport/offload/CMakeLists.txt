find_package(Threads REQUIRED)

fluence_module(offload
  SOURCES event.cpp pool.cpp result_accumulator.cpp service.cpp settings.cpp work_queue.cpp
          worker.cpp
  USES fluence_transport HIDES Threads::Threads)
fluence_kernel_sources(fluence_offload actions.cpp)
