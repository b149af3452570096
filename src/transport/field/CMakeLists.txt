fluence_module(field SOURCES field.cpp USES fluence_geometry fluence_io)
