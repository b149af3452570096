fluence_module(radiation_output COLD SOURCES output.cpp report.cpp xdmf.cpp
  USES fluence_io fluence_matter fluence_mesh fluence_quadrature)
