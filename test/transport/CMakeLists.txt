add_subdirectory(material)
add_subdirectory(gdml)
