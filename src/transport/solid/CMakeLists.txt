fluence_module(solid USES fluence_core SOURCES
  boolean.cpp
  bvh.cpp
  corners.cpp
  curved.cpp
  extent.cpp
  faceted.cpp
  flatten.cpp
  outline.cpp
  simple.cpp
  solid.cpp
  table.cpp
  twisted.cpp)
