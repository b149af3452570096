add_subdirectory(mesh)
add_subdirectory(quadrature)
add_subdirectory(material)
add_subdirectory(problem)
add_subdirectory(output)
add_subdirectory(experiments)

fluence_test(sweep SOURCES size_limits_test.cpp sweep_test.cpp USES fluence_radiation fluence_test_meshes)
fluence_test(opacities SOURCES opacities_test.cpp USES fluence_radiation fluence_test_device)

add_test_program(radiation_restart SOURCES restart_test.cpp
  USES fluence_radiation fluence_test_device fluence_test_meshes)
add_ranks_test(radiation_restart test_radiation_restart)
