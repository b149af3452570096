fluence_module(optical
  SOURCES curves.cpp medium.cpp optics.cpp property_reader.cpp scintillation.cpp surface.cpp
  USES fluence_exec fluence_geometry fluence_material)
fluence_kernel_sources(fluence_optical light_transport.cpp)
