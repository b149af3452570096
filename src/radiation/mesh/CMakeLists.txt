find_package(METIS REQUIRED)

fluence_module(mesh
  SOURCES box.cpp connect.cpp corners.cpp partition.cpp sphere.cpp
  USES fluence_core
  HIDES METIS::METIS)
