find_package(Threads REQUIRED)

fluence_module(offload
  SOURCES courier.cpp event.cpp exchange.cpp harvest.cpp pool.cpp service.cpp settings.cpp
  USES fluence_transport HIDES Threads::Threads)
fluence_kernel_sources(fluence_offload actions.cpp)
