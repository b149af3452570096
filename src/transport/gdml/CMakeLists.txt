find_package(EXPAT 2.4 REQUIRED) # the first that limits the growth of entities
find_package(muparser REQUIRED)

fluence_module(gdml
  SOURCES assemble.cpp auxiliaries.cpp defines.cpp division.cpp document.cpp expression.cpp gdml.cpp
          loops.cpp materials.cpp matrix.cpp motion.cpp names.cpp physvols.cpp properties.cpp
          regions.cpp replica.cpp shape.cpp solids.cpp solids_boolean.cpp solids_curved.cpp
          solids_faceted.cpp solids_simple.cpp structure.cpp surfaces.cpp unit_system.cpp
          warnings.cpp xml.cpp
  USES fluence_geometry fluence_material
  HIDES EXPAT::EXPAT muparser::muparser)
