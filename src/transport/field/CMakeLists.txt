fluence_module(field
  SOURCES field.cpp g4beamline_map.cpp map_columns.cpp map_file.cpp map_grid.cpp solver_formats.cpp
  USES fluence_geometry fluence_io)
