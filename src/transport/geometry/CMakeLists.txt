fluence_module(geometry SOURCES geometry.cpp selection.cpp trace.cpp
  USES fluence_solid fluence_io)
