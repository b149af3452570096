fluence_module(domain SOURCES domain.cpp measures.cpp mirror_tables.cpp reduced_zones.cpp symmetry.cpp vertices.cpp
  USES fluence_problem fluence_exec fluence_parallel)
fluence_kernel_sources(fluence_domain device_messenger.cpp)
