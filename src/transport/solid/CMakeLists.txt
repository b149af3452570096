fluence_module(solid USES fluence_core SOURCES
  boolean.cpp
  bvh.cpp
  convex.cpp
  corners.cpp
  curved.cpp
  extent.cpp
  faceted.cpp
  flatten.cpp
  mesh.cpp mesh_repair.cpp
  outline.cpp
  simple.cpp
  solid.cpp
  table.cpp
  tessellation.cpp
  twisted.cpp)
