fluence_module(geometry SOURCES bvh.cpp geometry.cpp solid.cpp trace.cpp USES fluence_core)
