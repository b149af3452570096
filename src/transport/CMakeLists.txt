add_subdirectory(material)
add_subdirectory(geometry)
add_subdirectory(gdml)
