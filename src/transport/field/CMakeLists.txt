fluence_module(field SOURCES field.cpp map_file.cpp map_grid.cpp USES fluence_geometry fluence_io)
