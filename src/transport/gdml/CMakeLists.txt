find_package(pugixml REQUIRED)
find_package(muparser REQUIRED)

fluence_module(gdml
  SOURCES defines.cpp document.cpp expression.cpp gdml.cpp materials.cpp motion.cpp names.cpp
          regions.cpp
          solids.cpp solids_boolean.cpp solids_curved.cpp solids_faceted.cpp solids_simple.cpp
          structure.cpp unit_system.cpp unsupported.cpp
  USES fluence_geometry fluence_material
  HIDES pugixml::pugixml muparser::muparser)
