fluence_module(geometry SOURCES daughter_grid.cpp geometry.cpp overlaps.cpp selection.cpp slice.cpp
  thickness.cpp trace.cpp
  USES fluence_solid fluence_io)
