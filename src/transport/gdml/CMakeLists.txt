find_package(pugixml REQUIRED)
find_package(muparser REQUIRED)

fluence_module(gdml
  SOURCES assemble.cpp defines.cpp division.cpp document.cpp expression.cpp gdml.cpp loops.cpp
          materials.cpp matrix.cpp motion.cpp names.cpp regions.cpp replica.cpp shape.cpp
          solids.cpp solids_boolean.cpp solids_curved.cpp solids_faceted.cpp solids_simple.cpp
          source.cpp structure.cpp unit_system.cpp
  USES fluence_geometry fluence_material
  HIDES pugixml::pugixml muparser::muparser)
