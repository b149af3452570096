fluence_module(coupling COLD
  SOURCES coupled_copies.cpp coupled_fields.cpp coupled_moves.cpp coupled_solver.cpp
          local_mesh.cpp mesh_motion.cpp zone_matter.cpp
  USES fluence_radiation)
target_include_directories(fluence_coupling PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
fluence_kernel_sources(fluence_coupling zone_kernels.cpp)
